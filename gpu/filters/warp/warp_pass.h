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

    // The place is negative where there is no picture. Only an input that is being fitted to another has such
    // places.
    KERNELCAM_HOST_DEVICE Point placeOf(int x, int y) const
    {
        const auto row = [&](int first) {
            return matrix[first] * static_cast<float>(x) +
                   (matrix[first + 1] * static_cast<float>(y) + matrix[first + 2]);
        };
        const auto along = [depth = row(6)](float sum, int side) {
            const float place = sum / depth + 0.5F;
            const float notBefore = place >= steps / 2.0F ? place : -1;
            return static_cast<int>(
                notBefore < static_cast<float>(steps * side) + (steps / 2.0F + 1) ? notBefore : -1);
        };
        return {along(row(0), size.width), along(row(3), size.height)};
    }

    KERNELCAM_HOST_DEVICE Pixel operator()(int x, int y) const { return sample(placeOf(x, y)); }

    KERNELCAM_HOST_DEVICE Pixel sample(Point at) const
    {
        constexpr int channels = sizeof(Pixel);
        const int across = at.x;
        const int down = at.y;
        if ((across | down) < 0)
            return {};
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
    void run(const Job& job) override { job.inputIsColour() ? warp<Colour>(job) : warp<std::uint8_t>(job); }

    template <typename Pixel> static void warp(const Job& job)
    {
        const WarpedPixel<Pixel> pixel(job.inputs[0], job.size, job.toInput);
        if constexpr (Runner::isGpu) {
            Runner(job).paint(job.size, job.output(), pixel);
        } else {
            // Finding the places can be vectorised, and fetching from them cannot.
            constexpr int length = 64;
            Runner(job).template forEachRun<length>(
                job.size, [pixel, out = job.output().work](int run, int y) {
                    std::array<std::array<int, length>, 2> places;
                    for (int i = 0; i < length; ++i) {
                        const Point place = pixel.placeOf(run * length + i, y);
                        places[0][i] = place.x, places[1][i] = place.y;
                    }
                    Pixel* row = out.template rowOf<Pixel>(y) + run * length;
                    for (int i = 0; i < length; ++i)
                        row[i] = pixel.sample({places[0][i], places[1][i]});
                });
        }
    }
};

KERNELCAM_GPU_PASS(WarpPass)

} // namespace kernelcam
