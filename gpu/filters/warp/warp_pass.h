#pragma once

#include "filters/resize/shrinker.h"
#include "filters/warp/warp.h"

namespace kernelcam {

// Samples bilinearly at the nearest 32nd of a pixel, as OpenCV's warpPerspective does. It works in floats,
// because most cards are very slow with doubles.
template <typename Pixel> struct WarpedPixel {
    static constexpr int bits = 5;
    static constexpr int steps = 1 << bits;

    Plane picture;
    Size size;
    // This takes a pixel of the view to a place in the picture. That is counted in steps, from the centre of
    // the pixel at -1, -1, so that no place within the picture is negative.
    std::array<float, 9> matrix{};

    WarpedPixel(const ImageView& input, Size view, const Mapping& toInput)
        : picture(input.planes[0]), size(input.layout.size())
    {
        const Mapping fromPixels{
            {1.0 / view.width, 0, 0.5 / view.width, 0, 1.0 / view.height, 0.5 / view.height, 0, 0, 1}};
        const Mapping toSteps{
            {1.0 * steps * size.width, 0, steps / 2.0, 0, 1.0 * steps * size.height, steps / 2.0, 0, 0, 1}};
        const Mapping whole = fromPixels.followedBy(toInput).followedBy(toSteps);
        for (std::size_t i = 0; i < matrix.size(); ++i)
            matrix[i] = static_cast<float>(whole.matrix[i]);
    }

    KERNELCAM_HOST_DEVICE Pixel operator()(int x, int y) const
    {
        constexpr int channels = sizeof(Pixel);
        const auto row = [&](int first) {
            return matrix[first] * static_cast<float>(x) +
                   (matrix[first + 1] * static_cast<float>(y) + matrix[first + 2]);
        };
        const float depth = row(6);
        const float u = row(0) / depth + 0.5F;
        const float v = row(3) / depth + 0.5F;
        const auto isWithin = [](float place, int side) {
            return place >= steps / 2.0F && place < static_cast<float>(steps * side) + (steps / 2.0F + 1);
        };
        // Only an input that is being fitted to another can be missing in places.
        if (!isWithin(u, size.width) || !isWithin(v, size.height))
            return {};

        const auto across = static_cast<int>(u);
        const auto down = static_cast<int>(v);
        const int left = channels * greater((across >> bits) - 1, 0);
        const int right = channels * lesser(across >> bits, size.width - 1);
        const std::uint8_t* above = picture.row(greater((down >> bits) - 1, 0));
        const std::uint8_t* below = picture.row(lesser(down >> bits, size.height - 1));
        return pixelOf<Pixel>([&](int channel) {
            const auto blend = [](int first, int second, int place) {
                return first * steps + (second - first) * (place & (steps - 1));
            };
            const int sum = blend(blend(above[left + channel], above[right + channel], across),
                                  blend(below[left + channel], below[right + channel], across), down);
            return static_cast<std::uint8_t>((sum + steps * steps / 2) >> (2 * bits));
        });
    }
};

template <PassRunner Runner> class WarpPass final : public Pass {
public:
    void run(const Job& job) override
    {
        const Runner runner(job);
        if (job.inputIsColour())
            runner.paint(job.size, job.output(), WarpedPixel<Colour>(job.inputs[0], job.size, job.toInput));
        else
            runner.paint(job.size, job.output(),
                         WarpedPixel<std::uint8_t>(job.inputs[0], job.size, job.toInput));
    }
};

KERNELCAM_GPU_PASS(WarpPass)

} // namespace kernelcam
