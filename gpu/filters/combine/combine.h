#pragma once

#include "core/pass.h"
#include <cmath>

namespace kernelcam {

std::string combineDetail(const Settings& settings);
PixelFormat formatOfCombined(const Settings& settings, std::span<const PixelFormat> inputs);

inline constexpr View combineView{
    .name = "combine",
    .title = "Combined",
    .help = "Two views made into one, pixel by pixel.",
    .format = PixelFormat::Bgr,
    .detail = combineDetail,
    .chooseFormat = formatOfCombined,
};

inline constexpr Param combineInput = mainInput("combine.input", InputForm::AsItIs);

inline constexpr Param combineWith{
    .key = "combine.with",
    .label = "With",
    .help =
        "The second view. If only one of the two is in colour, the other's grey is used for each channel.",
    .type = ParamType::Input,
    .initial = "source",
};

enum class Combination : std::uint8_t { And, Or, Xor, Add, Subtract, Difference, Mask, Blend };
inline constexpr std::array<std::string_view, 8> combinationNames{"and",      "or",         "xor",  "add",
                                                                  "subtract", "difference", "mask", "blend"};
inline constexpr Param combineOperation{
    .key = "combine.operation",
    .label = "Operation",
    .help =
        "And, or and xor work on the bits. Add and subtract stop at white and black. Mask keeps the input "
        "wherever the second view is not black.",
    .type = ParamType::Choice,
    .initial = "and",
    .choices = combinationNames,
};

inline constexpr std::array<std::string_view, 1> onlyBlend{"blend"};
inline constexpr Param combineShare{
    .key = "combine.share",
    .label = "Share",
    .help = "How much of the blend is the second view.",
    .initial = 0.5,
    .max = 1,
    .decimals = 2,
    .unit = shareUnit,
    .appliesWhen = {&combineOperation, onlyBlend},
};

struct BlendWeights {
    float first;
    float second;

    static BlendWeights from(const Settings& settings)
    {
        return {static_cast<float>(1 - settings.number(combineShare)), settings.real(combineShare)};
    }

    KERNELCAM_HOST_DEVICE std::uint8_t operator()(int one, int other) const
    {
        return roundToByte(fmaf(static_cast<float>(one), first, static_cast<float>(other) * second));
    }
};

// Loops call this with a constant operation, so that the compiler keeps only one case in each loop.
KERNELCAM_HOST_DEVICE std::uint8_t combined(Combination operation, std::uint8_t one, std::uint8_t other,
                                            BlendWeights weights)
{
    switch (operation) {
    case Combination::And: return one & other;
    case Combination::Or: return one | other;
    case Combination::Xor: return one ^ other;
    case Combination::Add: return lesser(one + other, 255);
    case Combination::Subtract: return one - lesser(one, other);
    case Combination::Difference: return greater(one, other) - lesser(one, other);
    case Combination::Mask: return one & whiteIf(other != 0);
    case Combination::Blend: break;
    }
    return weights(one, other);
}

Filter combineFilter();

} // namespace kernelcam
