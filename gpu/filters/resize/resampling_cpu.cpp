#include "filters/resize/resampling_cpu.h"

#include "cpu/cpu_runner.h"

#include <vector>

namespace kernelcam {
namespace {

constexpr int laneCount = 8;

// These are never arguments or results, because code for AVX2 passes them in another way than other code
// does.
using FloatLanes [[gnu::vector_size(laneCount * sizeof(float))]] = float;
using ShortLanes [[gnu::vector_size(laneCount * sizeof(std::int16_t))]] = std::int16_t;

// Brings rows to their new width. Neighbouring pixels have different weights, but every row has the same
// ones, so eight rows are interleaved, and each lane of a vector works on one of them.
template <typename Level> class ResizedRows {
public:
    explicit ResizedRows(const Resampling& work)
        : work_(work), bytesIn_(work.channels * work.from.width), bytesOut_(work.channels * work.to.width),
          bytes_(std::size_t{laneCount} * bytesIn_), before_(bytes_.size()),
          after_(std::size_t{laneCount} * bytesOut_), rows_(after_.size())
    {
    }

    // Makes sure that row() can give these rows, which must be asked for from the top down. For column x,
    // `pixel(x)` is a function that makes one channel of the eight rows from that channel of the input's
    // columns.
    template <typename Pixel> void reach(int first, int last, const Pixel& pixel)
    {
        if (last < top_ + laneCount)
            return;
        top_ = first;
        interleave();
        work_.channels == 1 ? resizeAcross<1>(pixel) : resizeAcross<3>(pixel);
        separate();
    }

    const Level* row(int y) const { return rows_.data() + (y - top_) * bytesOut_; }

private:
    void interleave()
    {
        std::array<const std::uint8_t*, laneCount> in;
        for (int lane = 0; lane < laneCount; ++lane)
            in[lane] = work_.input.row(lesser(top_ + lane, work_.from.height - 1));
        std::uint8_t* bytes = bytes_.data();
        const std::ptrdiff_t count = bytesIn_;
        KERNELCAM_INDEPENDENT
        for (std::ptrdiff_t x = 0; x < count; ++x) {
            KERNELCAM_UNROLL
            for (int lane = 0; lane < laneCount; ++lane)
                bytes[laneCount * x + lane] = in[lane][x];
        }
        std::copy_n(bytes, laneCount * count, before_.data());
    }

    template <int Channels, typename Pixel> void resizeAcross(const Pixel pixel)
    {
        const Level* before = before_.data();
        Level* after = after_.data();
        for (int x = 0, width = work_.to.width; x < width; ++x) {
            const auto weighed = pixel(x);
            for (int channel = 0; channel < Channels; ++channel)
                weighed([&](int from) { return before + laneCount * (Channels * from + channel); },
                        after + laneCount * (Channels * x + channel));
        }
    }

    void separate()
    {
        const Level* after = after_.data();
        Level* rows = rows_.data();
        const std::ptrdiff_t count = bytesOut_;
        KERNELCAM_INDEPENDENT
        for (std::ptrdiff_t x = 0; x < count; ++x) {
            KERNELCAM_UNROLL
            for (int lane = 0; lane < laneCount; ++lane)
                rows[lane * count + x] = after[laneCount * x + lane];
        }
    }

    Resampling work_;
    int bytesIn_;
    int bytesOut_;
    int top_ = -laneCount;
    std::vector<std::uint8_t> bytes_;
    std::vector<Level> before_;
    std::vector<Level> after_;
    std::vector<Level> rows_;
};

} // namespace

void halveOnCpu(const Resampling& work)
{
    CpuRunner::forEachWideBand(work.to, [&](int top, int bottom, auto) {
        const std::ptrdiff_t width = work.to.width;
        RowBuffer<std::uint8_t> means;
        for (int y = top; y < bottom; ++y) {
            const std::uint8_t* above = work.input.row(2 * y);
            const std::uint8_t* below = work.input.row(2 * y + 1);
            std::uint8_t* out = work.output.row(y);
            if (work.channels == 1) {
                const auto pairAt = [](const std::uint8_t* bytes) {
                    std::uint16_t both = 0;
                    std::memcpy(&both, bytes, sizeof both);
                    return static_cast<std::uint16_t>((both & 255) + (both >> 8));
                };
                KERNELCAM_INDEPENDENT
                for (std::ptrdiff_t x = 0; x < width; ++x)
                    out[x] =
                        static_cast<std::uint16_t>(pairAt(above + 2 * x) + pairAt(below + 2 * x) + 2) >> 2;
                continue;
            }
            // It is quicker to average at every pixel and keep half of them than to separate the channels.
            KERNELCAM_INDEPENDENT
            for (std::ptrdiff_t x = 0; x < 6 * width - 3; ++x)
                means.at()[x] = (above[x] + above[x + 3] + below[x] + below[x + 3] + 2) >> 2;
            KERNELCAM_UNROLL
            for (std::ptrdiff_t x = 0; x < width - 1; ++x)
                std::memcpy(out + 3 * x, means.at() + 6 * x, 4);
            std::memcpy(out + 3 * (width - 1), means.at() + 6 * (width - 1), 3);
        }
    });
}

void shrinkOnCpu(const Resampling& work, const Coverage* columns, const Coverage* rows, float scale)
{
    const auto pixel = [columns](int x) {
        return [across = columns[x]](auto levelsAt, float* out) {
            FloatLanes levels;
            std::memcpy(&levels, levelsAt(across.first), sizeof levels);
            FloatLanes sums = levels * across.firstWeight;
            for (int i = 1; i < across.count; ++i) {
                std::memcpy(&levels, levelsAt(across.first + i), sizeof levels);
                sums += levels * across.weight(i);
            }
            std::memcpy(out, &sums, sizeof sums);
        };
    };
    CpuRunner::forEachWideBand(work.to, [&](int top, int bottom, auto) {
        const int bytes = work.channels * work.to.width;
        const float factor = scale;
        ResizedRows<float> resized(work);
        RowBuffer<float> sums;
        for (int y = top; y < bottom; ++y) {
            const Coverage down = rows[y];
            std::fill_n(sums.at(), bytes, 0.0F);
            for (int i = 0; i < down.count; ++i) {
                resized.reach(down.first + i, down.first + i, pixel);
                const float* row = resized.row(down.first + i);
                const float weight = down.weight(i);
                KERNELCAM_INDEPENDENT
                for (int x = 0; x < bytes; ++x)
                    *sums.at(x) += row[x] * weight;
            }
            std::uint8_t* out = work.output.row(y);
            KERNELCAM_INDEPENDENT
            for (int x = 0; x < bytes; ++x)
                out[x] = roundToByte(*sums.at(x) * factor);
        }
    });
}

void enlargeOnCpu(const Resampling& work, const LinearTap* columns, const LinearTap* rows)
{
    // This is blendedAcross() in 16 bits. The weight is taken in two parts, so that no product overflows.
    const auto pixel = [columns](int x) {
        return [across = columns[x]](auto levelsAt, std::int16_t* out) {
            ShortLanes first;
            ShortLanes second;
            std::memcpy(&first, levelsAt(across.first), sizeof first);
            std::memcpy(&second, levelsAt(across.second), sizeof second);
            const ShortLanes rise = second - first;
            const ShortLanes weight = ShortLanes{} + static_cast<std::int16_t>(across.secondWeight);
            const ShortLanes sums = first * std::int16_t{LinearTap::unit / 16} + rise * (weight >> 4) +
                                    (rise * (weight & 15) >> 4);
            std::memcpy(out, &sums, sizeof sums);
        };
    };
    CpuRunner::forEachWideBand(work.to, [&](int top, int bottom, auto) {
        const int bytes = work.channels * work.to.width;
        ResizedRows<std::int16_t> resized(work);
        for (int y = top; y < bottom; ++y) {
            const LinearTap down = rows[y];
            resized.reach(down.first, down.second, pixel);
            const std::int16_t* above = resized.row(down.first);
            const std::int16_t* below = resized.row(down.second);
            std::uint8_t* out = work.output.row(y);
            KERNELCAM_INDEPENDENT
            for (int x = 0; x < bytes; ++x)
                out[x] = blendedDown(above[x], below[x], static_cast<std::int16_t>(down.secondWeight));
        }
    });
}

} // namespace kernelcam
