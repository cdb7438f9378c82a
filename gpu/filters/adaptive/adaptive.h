// This filter is a threshold that follows the light, for pages and other things that are unevenly lit.
#pragma once

#include "core/pass.h"
#include <cmath>

namespace kernelcam {

inline constexpr View adaptiveView{
    .name = "adaptive",
    .title = "Adaptive threshold",
    .help = "White where a pixel is lighter than the mean of its neighbourhood minus the offset.",
};

inline constexpr Param adaptiveInput = mainInput("adaptive.input", InputForm::Grey);

enum class AdaptiveMethod : std::uint8_t { Mean, Gaussian };
inline constexpr std::array<std::string_view, 2> adaptiveMethods{"mean", "gaussian"};
inline constexpr Param adaptiveMethod{
    .key = "adaptive.method",
    .label = "Method",
    .help = "The mean weighs all neighbours alike, and the Gaussian weighs the near ones most.",
    .type = ParamType::Choice,
    .initial = "mean",
    .choices = adaptiveMethods,
};

inline constexpr int maxAdaptiveSize = 255;
inline constexpr Param adaptiveSize{
    .key = "adaptive.size",
    .label = "Size",
    .help = "The side of the neighbourhood. Make it a few times as wide as the strokes that you want.",
    .initial = 25.0,
    .min = 3,
    .max = maxAdaptiveSize,
    .scale = NumberScale::OddOrZero,
    .unit = "px",
};

inline constexpr Param adaptiveOffset{
    .key = "adaptive.offset",
    .label = "Offset",
    .help =
        "How much darker than its neighbourhood a pixel must be to turn black. Raise it to remove specks.",
    .initial = 10.0,
    .min = -100,
    .max = 100,
    .unit = "of 255",
};

inline constexpr Param adaptiveInvert{
    .key = "adaptive.invert",
    .label = "Invert",
    .help = "Makes the dark marks white, as a blobs step needs them.",
    .type = ParamType::Switch,
    .initial = false,
};

// Computes a weighted mean over a square, first across and then down. It rounds in the same order as OpenCV
// does.
struct LocalMean {
    int radius;
    float scale;
    std::array<float, maxAdaptiveSize> weights;

    static LocalMean from(const Settings& settings);

    // Each of these functions sets `Count` neighbouring sums. `row(dy)` points at the first of them in that
    // row. Taps are taken four at a time where possible, so that a sum is stored less often.
    template <int Count> KERNELCAM_HOST_DEVICE void across(const float* leftmost, float* sums) const
    {
        for (int i = 0; i < Count; ++i)
            sums[i] = 0;
        inGroups(0, 2 * radius, [&](int first, auto count) {
            for (int i = 0; i < Count; ++i) {
                float sum = sums[i];
                KERNELCAM_UNROLL
                for (int tap = 0; tap < decltype(count)::value; ++tap)
                    sum = fmaf(weights[first + tap], leftmost[first + tap + i], sum);
                sums[i] = sum;
            }
        });
    }

    template <int Count, typename Row> KERNELCAM_HOST_DEVICE void down(Row row, float* sums) const
    {
        for (int i = 0; i < Count; ++i)
            sums[i] = weights[radius] * row(0)[i];
        inGroups(1, radius, [&](int first, auto count) {
            const float* rows[2][decltype(count)::value];
            for (int tap = 0; tap < decltype(count)::value; ++tap)
                rows[0][tap] = row(-first - tap), rows[1][tap] = row(first + tap);
            for (int i = 0; i < Count; ++i) {
                float sum = sums[i];
                KERNELCAM_UNROLL
                for (int tap = 0; tap < decltype(count)::value; ++tap)
                    sum = fmaf(rows[0][tap][i] + rows[1][tap][i], weights[radius + first + tap], sum);
                sums[i] = sum;
            }
        });
    }

    template <typename Work> KERNELCAM_HOST_DEVICE static void inGroups(int first, int last, Work work)
    {
        for (; first + 3 <= last; first += 4)
            work(first, std::integral_constant<int, 4>());
        for (; first <= last; ++first)
            work(first, std::integral_constant<int, 1>());
    }
};

Filter adaptiveFilter();

} // namespace kernelcam
