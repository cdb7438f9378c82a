#pragma once

#include "core/runner.h"
#include "filters/resize/resampling_cpu.h"

#include <utility>
#include <vector>

namespace kernelcam {

// A pixel is a std::uint8_t or a Colour. This makes one from the level that `level(channel)` gives for each
// channel.
template <typename Pixel, typename Level> KERNELCAM_HOST_DEVICE Pixel pixelOf(Level level)
{
    if constexpr (sizeof(Pixel) == 1)
        return level(0);
    else
        return {level(0), level(1), level(2)};
}

template <typename Pixel> struct ShrunkPixel {
    static constexpr int channels = sizeof(Pixel);

    Plane picture;
    const Coverage* columns;
    const Coverage* rows;
    float scale; // This is for whole ratios, where every weight is 1 and the sum is scaled once.

    KERNELCAM_HOST_DEVICE Pixel operator()(int x, int y) const
    {
        const Coverage across = columns[x];
        const Coverage down = rows[y];
        float sums[channels] = {};
        for (int row = 0; row < down.count; ++row) {
            const std::uint8_t* bytes = picture.row(down.first + row) + channels * across.first;
            float rowSums[channels] = {};
            for (int column = 0; column < across.count; ++column) {
                for (int channel = 0; channel < channels; ++channel)
                    rowSums[channel] +=
                        static_cast<float>(bytes[channels * column + channel]) * across.weight(column);
            }
            for (int channel = 0; channel < channels; ++channel)
                sums[channel] += rowSums[channel] * down.weight(row);
        }
        return pixelOf<Pixel>([&](int channel) { return roundToByte(sums[channel] * scale); });
    }
};

template <typename Pixel> struct HalvedPixel {
    Plane picture;

    KERNELCAM_HOST_DEVICE Pixel operator()(int x, int y) const
    {
        constexpr int channels = sizeof(Pixel);
        return pixelOf<Pixel>([&](int channel) {
            const auto pair = [&](int row) {
                return picture.row(row)[2 * channels * x + channel] +
                       picture.row(row)[2 * channels * x + channels + channel];
            };
            return static_cast<std::uint8_t>((pair(2 * y) + pair(2 * y + 1) + 2) >> 2);
        });
    }
};

// Shrinks a picture by area, and keeps its tables from one frame to the next.
template <PassRunner Runner> class Shrinker {
public:
    template <typename Pixel>
    void shrink(const Runner& runner, Plane picture, Size from, const Target& target, Size to)
    {
        // OpenCV rounds halves up when it halves a picture, and otherwise to the even side.
        if (from == Size{2 * to.width, 2 * to.height}) {
            if constexpr (Runner::isGpu)
                runner.paint(to, target, HalvedPixel<Pixel>{picture});
            else
                halveOnCpu({picture, from, target.work, to, sizeof(Pixel)});
            return;
        }
        const Size ratio{from.width / to.width, from.height / to.height};
        const bool isWhole = from.width % to.width == 0 && from.height % to.height == 0;
        if (std::exchange(coveredSizes_, {from, to}) != std::pair(from, to)) {
            std::vector<Coverage> both;
            for (const auto [wide, narrow] :
                 {std::array{from.width, to.width}, std::array{from.height, to.height}}) {
                for (int index = 0; index < narrow; ++index)
                    both.push_back(isWhole ? Coverage{index * (wide / narrow), wide / narrow, 1, 1, 1}
                                           : Coverage::of(index, wide, narrow));
            }
            coverage_.resize(both.size() * sizeof(Coverage));
            runner.copy(coverage_.template as<void>(), both.data(), both.size() * sizeof(Coverage));
        }
        const auto* columns = coverage_.template as<Coverage>();
        const Coverage* rows = columns + to.width;
        const float scale = isWhole ? 1 / static_cast<float>(ratio.width * ratio.height) : 1;
        if constexpr (Runner::isGpu)
            runner.paint(to, target, ShrunkPixel<Pixel>{picture, columns, rows, scale});
        else
            shrinkOnCpu({picture, from, target.work, to, sizeof(Pixel)}, columns, rows, scale);
    }

private:
    typename Runner::Buffer coverage_;
    std::pair<Size, Size> coveredSizes_;
};

} // namespace kernelcam
