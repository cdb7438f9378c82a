#pragma once

#include "filters/motion/model.h"

// MOG and MOG2 share this state: a few Gaussians for each pixel, in order.
namespace kernelcam {

// A mode's fields start with its weight and its mean.
inline constexpr int weightField = 0;
inline constexpr int meanField = 1;

template <int Fields> struct Mixtures {
    PixelIndex pixels;
    float* values = nullptr;
    std::uint8_t* counts = nullptr;

    KERNELCAM_HOST_DEVICE float* at(std::size_t pixel, int mode, int field) const
    {
        // Every frame changes every weight, and little else, so the weights are stored apart from the other
        // fields.
        float* weights = values + mode * pixels.count * Fields;
        if (field == weightField)
            return weights + pixel;
        const std::size_t lane = pixel % PixelIndex::block;
        return weights + pixels.count + (pixel - lane) * (Fields - 1) + (field - 1) * PixelIndex::block +
               lane;
    }

    // Prefetches the weights of the first `Weights` modes, and the other fields of the first `Shapes`, so
    // that their loads do not wait for each other.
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

    // Returns the weighted mean of the first modes, taking as many as hold `share` of the weight.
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

// Gives each pixel's learning rate, which is lower where something was found in the last frame.
struct LearningRates {
    float usual;
    float patient;
    BitMask held;
};

} // namespace kernelcam
