#pragma once

#include "core/pass.h"

namespace kernelcam {

std::string morphologyDetail(const Settings& settings);

inline constexpr View morphologyView{
    .name = "morphology",
    .title = "Morphology",
    .help = "Its input, with the light shapes shrunk, grown, cleaned or outlined.",
    .format = PixelFormat::Bgr,
    .keepsChannels = true,
    .detail = morphologyDetail,
};

inline constexpr Param morphologyInput = mainInput("morphology.input", InputForm::AsItIs);

enum class Morph : std::uint8_t { Erode, Dilate, Open, Close, Gradient, Tophat, Blackhat };
inline constexpr std::array<std::string_view, 7> morphNames{"erode",    "dilate", "open",    "close",
                                                            "gradient", "tophat", "blackhat"};
inline constexpr std::array<std::string_view, 7> morphNameTitles{"Erode",    "Dilate",  "Open",     "Close",
                                                                 "Gradient", "Top hat", "Black hat"};
inline constexpr Param morphologyOperation{
    .key = "morphology.operation",
    .label = "Operation",
    .help = "Erode shrinks what is light, and dilate grows it. Open removes light specks, and close fills "
            "dark gaps. "
            "Gradient outlines. Tophat and blackhat keep only what open and close would change.",
    .type = ParamType::Choice,
    .initial = "open",
    .choices = morphNames,
    .choiceTitles = morphNameTitles,
};

inline constexpr std::array<std::string_view, 2> morphShapes{"square", "disc"};
inline constexpr Param morphologyShape{
    .key = "morphology.shape",
    .label = "Shape",
    .help = "The shape of the neighbourhood. A disc keeps round things round.",
    .type = ParamType::Choice,
    .initial = "square",
    .choices = morphShapes,
};

inline constexpr Param morphologySize{
    .key = "morphology.size",
    .label = "Size",
    .help = "The width of the neighbourhood.",
    .initial = 3.0,
    .min = 1,
    .max = 31,
    .scale = NumberScale::OddOrZero,
    .unit = "px",
};

struct Footprint;
Footprint footprintOf(const Settings& settings);

Filter morphologyFilter();
std::unique_ptr<Pass> makeCpuMorphology();
std::unique_ptr<Pass> makeCudaMorphology();

} // namespace kernelcam
