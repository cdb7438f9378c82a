#pragma once

#include "cpu/cpu_runner.h"

namespace kernelcam {

// Turns a row of column sums into the running totals of each channel. A total follows from the one eight
// pixels before it, so eight are made at once.
template <int Channels> void addUpAcross(const std::uint16_t* columns, int bytes, int* fours, int* totals)
{
    KERNELCAM_INDEPENDENT
    for (int x = -4 * Channels; x < bytes; ++x)
        fours[x] = columns[x] + columns[x - Channels] + columns[x - 2 * Channels] + columns[x - 3 * Channels];
    std::fill_n(totals - 8 * Channels, 8 * Channels, 0);
    for (int x = 0; x < bytes; x += 8) {
        KERNELCAM_INDEPENDENT
        for (int i = x; i < x + 8; ++i)
            totals[i] = totals[i - 8 * Channels] + fours[i] + fours[i - 4 * Channels];
    }
}

// Sets each byte to `finish(sum, level)`, where `sum` is over the square around it and `level` is its own.
// The cost does not depend on the radius, which is at most 127.
template <typename Finish>
void paintBoxSums(const CpuRunner& runner, const ByteRows& input, int radius, const Target& target,
                  const Finish& finish)
{
    runner.forEachWideBand(input.size, [&](int top, int bottom, auto) {
        const Finish local = finish;
        const int bytes = input.rowBytes();
        const int reach = input.channels * radius;
        RowBuffer<std::uint16_t> columns{};
        RowBuffer<int> fours{};
        RowBuffer<int> totals{};
        for (int y = top - 2 * radius; y < bottom; ++y) {
            const std::uint8_t* entering = input.row(y + radius);
            const std::uint8_t* leaving = input.row(y - radius - 1);
            const std::uint8_t leaves = whiteIf(y > top);
            KERNELCAM_INDEPENDENT
            for (int x = 0; x < bytes; ++x)
                *columns.at(x) += entering[x] - (leaving[x] & leaves);
            if (y < top)
                continue;
            input.extend(columns.at(), radius);
            (input.channels == 1
                 ? addUpAcross<1>(columns.at(-reach), bytes + 2 * reach, fours.at(-reach), totals.at(-reach))
                 : addUpAcross<3>(columns.at(-reach), bytes + 2 * reach, fours.at(-reach),
                                  totals.at(-reach)));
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
