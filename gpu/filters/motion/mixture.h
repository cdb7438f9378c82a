#pragma once

#include "core/wide.h"
#include "filters/motion/model.h"

// What MOG and MOG2 share: a few Gaussians for each pixel, in order. F is a float, or a vector of them.
namespace kernelcam {

template <typename F> KERNELCAM_HOST_DEVICE F dot(const Channels<F>& one, const Channels<F>& other)
{
    return one[0] * other[0] + one[1] * other[1] + one[2] * other[2];
}

// A mode's fields start with its weight and its mean.
inline constexpr int weightField = 0;
inline constexpr int meanField = 1;

template <int Fields> struct Mixtures {
    PixelIndex pixels;
    float* values = nullptr;
    std::uint8_t* counts = nullptr;

    KERNELCAM_HOST_DEVICE float* at(std::size_t pixel, int mode, int field) const
    {
        // Every frame changes every weight, and little else, so the weights lie apart.
        float* weights = values + mode * pixels.count * Fields;
        if (field == weightField)
            return weights + pixel;
        const std::size_t lane = pixel % PixelIndex::block;
        return weights + pixels.count + (pixel - lane) * (Fields - 1) + (field - 1) * PixelIndex::block +
               lane;
    }

    // Prefetches the first modes' weights, and the rest of fewer, so that their loads do not wait in turn.
    template <int Weights, int Shapes> KERNELCAM_HOST_DEVICE void prefetchModes(std::size_t pixel) const
    {
        prefetch(counts + pixel);
        KERNELCAM_UNROLL
        for (int mode = 0; mode < Weights; ++mode) {
            const int fields = mode < Shapes ? Fields : 1;
            KERNELCAM_UNROLL
            for (int field = 0; field < fields; ++field)
                prefetch(at(pixel, mode, field));
        }
    }

    // The mean of the first modes, by weight, until they hold `share` of it.
    KERNELCAM_HOST_DEVICE Colour background(int x, int y, float share) const
    {
        const std::size_t pixel = pixels.of(x, y);
        Channels<float> sum{};
        float total = 0;
        for (int mode = 0; mode < counts[pixel] && total <= share; ++mode) {
            const float weight = *at(pixel, mode, weightField);
            for (int channel = 0; channel < 3; ++channel)
                sum[channel] += weight * *at(pixel, mode, meanField + channel);
            total += weight;
        }
        const float scale = total > 0x1p-23F ? 1 / total : 0;
        return {roundToByte(sum[0] * scale), roundToByte(sum[1] * scale), roundToByte(sum[2] * scale)};
    }
};

// One pixel's modes, in registers for as long as every loop over them is unrolled.
template <typename F, int Fields> struct Modes {
    std::array<std::array<F, Fields>, mostGaussians> fields{};

    KERNELCAM_HOST_DEVICE std::array<F, Fields>& operator[](int mode) { return fields[mode]; }

    KERNELCAM_HOST_DEVICE Channels<F> mean(int mode) const
    {
        return {fields[mode][meanField], fields[mode][meanField + 1], fields[mode][meanField + 2]};
    }

    // Moves the mode at `place` forward for as long as it `passes(mode, theOneBefore)`.
    template <typename Passes> KERNELCAM_HOST_DEVICE void promote(F& place, Passes passes)
    {
        if (!any(place > 0))
            return;
        KERNELCAM_UNROLL
        for (int mode = mostGaussians - 1; mode > 0; --mode) {
            const auto swaps = place == static_cast<float>(mode) && passes(fields[mode], fields[mode - 1]);
            if (!any(swaps))
                continue;
            KERNELCAM_UNROLL
            for (int field = 0; field < Fields; ++field) {
                const F moving = fields[mode][field];
                fields[mode][field] = swaps ? fields[mode - 1][field] : moving;
                fields[mode - 1][field] = swaps ? moving : fields[mode - 1][field];
            }
            place = swaps ? place - 1 : place;
        }
    }

    template <int First, int Last>
    KERNELCAM_HOST_DEVICE void load(const Mixtures<Fields>& from, std::size_t pixel, int mode)
    {
        KERNELCAM_UNROLL
        for (int field = First; field <= Last; ++field)
            fields[mode][field] = loadWide<F>(from.at(pixel, mode, field));
    }

    template <int First, int Last>
    KERNELCAM_HOST_DEVICE void store(const Mixtures<Fields>& to, std::size_t pixel, int mode) const
    {
        KERNELCAM_UNROLL
        for (int field = First; field <= Last; ++field)
            storeWide(fields[mode][field], to.at(pixel, mode, field));
    }
};

// Each pixel's learning rate: lower where something was found in the last frame.
struct LearningRates {
    float usual;
    float patient;
    BitMask held;

    template <typename F> KERNELCAM_HOST_DEVICE F at(int x, int y) const
    {
        const Word bits = held.words != nullptr ? held.at(x / wordBits, y) >> (x % wordBits) : 0;
        if (bits == 0)
            return everywhere<F>(usual);
        float rates[widthOf<F>];
        for (int i = 0; i < widthOf<F>; ++i)
            rates[i] = (bits >> i & 1) != 0 ? patient : usual;
        return loadWide<F>(rates);
    }
};

} // namespace kernelcam
