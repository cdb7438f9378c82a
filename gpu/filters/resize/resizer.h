#pragma once

#include "filters/resize/shrinker.h"

namespace kernelcam {

// This is the first fixed-point step of OpenCV's INTER_LINEAR, along a row.
KERNELCAM_HOST_DEVICE std::int16_t blendedAcross(const std::uint8_t* bytes, int channels, LinearTap across)
{
    return static_cast<std::int16_t>(
        (bytes[channels * across.first] * (LinearTap::unit - across.secondWeight) +
         bytes[channels * across.second] * across.secondWeight) >>
        4);
}

template <typename Pixel> struct EnlargedPixel {
    Plane picture;
    const LinearTap* columns;
    const LinearTap* rows;

    KERNELCAM_HOST_DEVICE Pixel operator()(int x, int y) const
    {
        const LinearTap across = columns[x];
        const LinearTap down = rows[y];
        return pixelOf<Pixel>([&](int channel) {
            return blendedDown(blendedAcross(picture.row(down.first) + channel, sizeof(Pixel), across),
                               blendedAcross(picture.row(down.second) + channel, sizeof(Pixel), across),
                               static_cast<std::int16_t>(down.secondWeight));
        });
    }
};

// Brings a picture to any size. If one side shrinks and the other grows, the shrinking comes first.
template <PassRunner Runner> class Resizer {
public:
    template <typename Pixel>
    void resize(const Runner& runner, Plane picture, Size from, const Target& target, Size to)
    {
        const Size shrunk{lesser(from.width, to.width), lesser(from.height, to.height)};
        if (shrunk == to) {
            shrinker_.template shrink<Pixel>(runner, picture, from, target, to);
            return;
        }
        if (shrunk != from) {
            const Plane between =
                between_.plane(shrunk, sizeof(Pixel) == 1 ? PixelFormat::Grey : PixelFormat::Bgr);
            shrinker_.template shrink<Pixel>(runner, picture, from, {between}, shrunk);
            picture = between;
        }
        const LinearTap* columns = tapsFor(runner, shrunk, to);
        const LinearTap* rows = columns + to.width;
        if constexpr (Runner::isGpu)
            runner.paint(to, target, EnlargedPixel<Pixel>{picture, columns, rows});
        else
            enlargeOnCpu({picture, shrunk, target.work, to, sizeof(Pixel)}, columns, rows);
    }

private:
    // The rows' taps follow the columns'.
    const LinearTap* tapsFor(const Runner& runner, Size from, Size to)
    {
        if (std::exchange(tappedSizes_, {from, to}) != std::pair(from, to)) {
            std::vector<LinearTap> both;
            both.reserve(to.width + to.height);
            for (int x = 0; x < to.width; ++x)
                both.push_back(LinearTap::of(x, from.width, to.width));
            for (int y = 0; y < to.height; ++y)
                both.push_back(LinearTap::of(y, from.height, to.height));
            taps_.resize(both.size() * sizeof(LinearTap));
            runner.copy(taps_.template as<void>(), both.data(), both.size() * sizeof(LinearTap));
        }
        return taps_.template as<LinearTap>();
    }

    Shrinker<Runner> shrinker_;
    typename Runner::Buffer between_;
    typename Runner::Buffer taps_;
    std::pair<Size, Size> tappedSizes_;
};

} // namespace kernelcam
