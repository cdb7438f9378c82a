#pragma once

#include "cpu/cpu_runner.h"

namespace kernelcam {

// Turns a row of column sums into the running totals of each channel. One vector holds the totals of four
// grey pixels or of one colour pixel, and follows from the vector before it. Meanwhile a row of the input is
// prefetched.
template <int Channels>
void addUpAcross(const int* columns, int bytes, int* totals, const std::uint8_t* upcoming)
{
    using Four [[gnu::vector_size(4 * sizeof(int))]] = int;
    constexpr int pixels = 4 / Channels;
    Four running{};
    std::fill_n(totals - Channels, Channels, 0);
    for (std::ptrdiff_t x = 0; x < bytes;) {
        prefetch(upcoming + x);
        KERNELCAM_UNROLL
        for (int turn = 0; turn < 8; ++turn, x += pixels * Channels) {
            Four sum{};
            for (int back = 0; back < pixels; ++back) {
                Four part;
                std::memcpy(&part, columns + x - back, sizeof part);
                sum += part;
            }
            running += sum;
            std::memcpy(totals + x, &running, sizeof running);
        }
    }
}

// Sets each byte to `finish(sum, level)`, where `sum` is over the square around it and `level` is its own.
// The cost does not depend on the radius, which is at most 127. Only a GPU needs the scratch memory.
template <typename Finish>
void paintBoxSums(const CpuRunner& runner, const ByteRows& input, int radius, const Target& target,
                  const Finish& finish, CpuBuffer& /*scratch*/)
{
    runner.forEachWideBand(input.size, [&](int top, int bottom, auto) {
        const Finish local = finish;
        const int bytes = input.rowBytes();
        const int reach = input.channels * radius;
        RowBuffer<int> columns{};
        RowBuffer<int> totals{};
        for (int y = top - 2 * radius; y < bottom; ++y) {
            const std::uint8_t* entering = input.row(y + radius);
            const std::uint8_t* leaving = input.row(y - radius - 1);
            const std::uint8_t leaves = whiteIf(y > top);
            KERNELCAM_INDEPENDENT
            for (int x = 0; x < bytes; ++x)
                *columns.at(x) += static_cast<std::int16_t>(entering[x] - (leaving[x] & leaves));
            if (y < top)
                continue;
            input.extend(columns.at(), radius);
            const std::uint8_t* upcoming = input.row(y + radius + 1);
            if (input.channels == 1)
                addUpAcross<1>(columns.at(-reach), bytes + 2 * reach, totals.at(-reach), upcoming);
            else
                addUpAcross<3>(columns.at(-reach), bytes + 2 * reach, totals.at(-reach), upcoming);
            const std::uint8_t* own = input.row(y);
            const int* before = totals.at(-reach - input.channels);
            std::uint8_t* out = target.work.row(y);
            KERNELCAM_INDEPENDENT
            for (int x = 0; x < bytes; ++x)
                out[x] = local(*totals.at(x + reach) - before[x], own[x]);
        }
    });
}

} // namespace kernelcam
