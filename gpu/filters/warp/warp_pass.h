#pragma once

#include "filters/resize/shrinker.h"
#include "filters/warp/warp.h"

#include <cstring>

namespace kernelcam {

// Says where the four pixels around a place are, in bytes from the start of the picture, and how they are
// weighed.
struct FourPlaces {
    int above;
    int below;
    int rightWeight;
    int belowWeight;
    int mask; // This is 0 where there is no picture, and otherwise 255.
};

// Samples bilinearly at the nearest 32nd of a pixel, as OpenCV's warpPerspective does. It works in floats,
// because most cards are very slow with doubles.
template <typename Pixel> struct WarpedPixel {
    static constexpr int channels = sizeof(Pixel);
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

    // At the picture's edge a pair of pixels is moved inwards, and all the weight goes to its outer one.
    KERNELCAM_HOST_DEVICE FourPlaces placesAround(int x, int y) const
    {
        const Point place = placeOf(x, y);
        const int across = clamped(place.x - steps, 0, steps * (size.width - 1));
        const int down = clamped(place.y - steps, 0, steps * (size.height - 1));
        const int left = lesser(across >> bits, greater(size.width - 2, 0));
        const auto pitch = static_cast<int>(picture.pitch);
        const int above = (down >> bits) * pitch + channels * left;
        return {above, above + (down % steps > 0 ? pitch : 0), across - steps * left, down % steps,
                (place.x | place.y) < 0 ? 0 : 255};
    }

    // `level(isBelow, isRight)` gives one channel of the four neighbours.
    template <typename Level> KERNELCAM_HOST_DEVICE static int blend(const FourPlaces& near, Level level)
    {
        const auto between = [](int first, int second, int weight) {
            return first * steps + (second - first) * weight;
        };
        const int sum = between(between(level(0, 0), level(0, 1), near.rightWeight),
                                between(level(1, 0), level(1, 1), near.rightWeight), near.belowWeight);
        return (sum + steps * steps / 2) >> (2 * bits) & near.mask;
    }

    KERNELCAM_HOST_DEVICE Pixel operator()(int x, int y) const
    {
        const FourPlaces near = placesAround(x, y);
        const int right = size.width > 1 ? channels : 0;
        return pixelOf<Pixel>([&](int channel) {
            return static_cast<std::uint8_t>(blend(near, [&](int isBelow, int isRight) {
                return picture.data[(isBelow != 0 ? near.below : near.above) + isRight * right + channel];
            }));
        });
    }
};

// Makes a run of pixels on a CPU. Only the fetching cannot be vectorised, so that has a loop of its own,
// which fetches whole words.
template <typename Pixel> struct WarpedRun {
    static constexpr int length = 64;
    static constexpr int channels = sizeof(Pixel);

    WarpedPixel<Pixel> pixel;
    Plane output;

    void operator()(int run, int y) const
    {
        std::array<int, length> above, below, rightWeight, belowWeight, mask;
        for (int i = 0; i < length; ++i) {
            const FourPlaces near = pixel.placesAround(run * length + i, y);
            above[i] = near.above, below[i] = near.below, mask[i] = near.mask;
            rightWeight[i] = near.rightWeight, belowWeight[i] = near.belowWeight;
        }
        // A grey pair fills half a word. A colour pair fills two words that overlap. In both, the right pixel
        // begins at the second byte of the last word.
        constexpr int words = channels == 1 ? 1 : 2;
        std::uint32_t fetched[2][words][length];
        for (int i = 0; i < length; ++i) {
            for (int word = 0; word < words; ++word) {
                const auto fetch = [&](int offset) {
                    std::conditional_t<channels == 1, std::uint16_t, std::uint32_t> bytes = 0;
                    std::memcpy(&bytes, pixel.picture.data + offset + 2 * word, sizeof bytes);
                    return bytes;
                };
                fetched[0][word][i] = fetch(above[i]), fetched[1][word][i] = fetch(below[i]);
            }
        }
        std::array<std::uint32_t, length> made{};
        for (int i = 0; i < length; ++i) {
            KERNELCAM_UNROLL
            for (int channel = 0; channel < channels; ++channel) {
                made[i] |=
                    WarpedPixel<Pixel>::blend(
                        {0, 0, rightWeight[i], belowWeight[i], mask[i]},
                        [&](int isBelow, int isRight) {
                            return static_cast<int>(
                                fetched[isBelow][isRight * (words - 1)][i] >> 8 * (channel + isRight) & 255);
                        })
                    << 8 * channel;
            }
        }
        Pixel* row = output.rowOf<Pixel>(y) + run * length;
        for (int i = 0; i < length; ++i)
            std::memcpy(row + i, &made[i], channels);
    }
};

template <PassRunner Runner> class WarpPass final : public Pass {
public:
    void run(const Job& job) override { job.inputIsColour() ? warp<Colour>(job) : warp<std::uint8_t>(job); }

    template <typename Pixel> static void warp(const Job& job)
    {
        const WarpedPixel<Pixel> pixel(job.inputs[0], job.size, job.toInput);
        if constexpr (Runner::isGpu)
            Runner(job).paint(job.size, job.output(), pixel);
        else
            Runner(job).template forEachRun<WarpedRun<Pixel>::length>(
                job.size, WarpedRun<Pixel>{pixel, job.output().work});
    }
};

KERNELCAM_GPU_PASS(WarpPass)

} // namespace kernelcam
