#pragma once

#include "core/pass.h"

// This filter is dense optical flow by TV-L1. It finds where each pixel of the previous frame has gone in
// this one.
namespace kernelcam {

Legend flowLegend(const Settings& settings);

inline constexpr View flowVectorsView{
    .name = "flow-vectors",
    .title = "Flow vectors",
    .help = "The motion of each pixel, in pixels to the right and down.",
    .format = PixelFormat::Vectors,
};

inline constexpr View flowView{
    .name = "flow",
    .title = "Flow",
    .help = "Motion in the Middlebury colours: its direction as a hue, and white where there is none.",
    .format = PixelFormat::Bgr,
    .numbers = &flowVectorsView,
    .legend = flowLegend,
};

inline constexpr View flowArrowsView{
    .name = "flow-arrows",
    .title = "Flow arrows",
    .help = "Motion as arrows over a picture.",
    .format = PixelFormat::Bgr,
    .numbers = &flowVectorsView,
};

inline constexpr Param flowInput = mainInput("flow.input", InputForm::Grey, "grey");

inline constexpr Param flowOver{
    .key = "flow.over",
    .label = "Arrows over",
    .help = "The view that the arrows are drawn on.",
    .type = ParamType::Input,
    .initial = "source",
    .form = InputForm::Colour,
};

Assignments settingsOfQuality(const Settings& settings, const Value& quality);
Assignments leavesNamedQuality(const Settings& settings, const Value& value);

inline constexpr std::array<std::string_view, 4> flowQualities{"balanced", "fast", "accurate", "custom"};
inline constexpr Param flowQuality{
    .key = "flow.quality",
    .label = "Quality",
    .help = "Sets all the sliders below together. Moving one of them makes it custom.",
    .type = ParamType::Choice,
    .initial = "balanced",
    .choices = flowQualities,
    .implies = settingsOfQuality,
};

inline constexpr int mostFlowLevels = 64;

inline constexpr Param flowSmoothness{
    .key = "flow.smoothness",
    .label = "Smoothness",
    .help = "Higher values ignore more noise, and round off small things. TV-L1's lambda is 0.3 over this.",
    .initial = 1.0,
    .min = 0.2,
    .max = 10,
    .decimals = 2,
    .scale = NumberScale::Logarithmic,
    .unit = "×",
    .implies = leavesNamedQuality,
};

inline constexpr Param flowLevels{
    .key = "flow.levels",
    .label = "Levels",
    .help =
        "The depth of the pyramid. Each level follows faster motion; auto is as deep as the frame allows.",
    .initial = 0.0,
    .min = 0,
    .max = mostFlowLevels,
    .scale = NumberScale::Quadratic,
    .unit = "levels",
    .zeroMeans = "auto",
    .implies = leavesNamedQuality,
};

inline constexpr Param flowStep{
    .key = "flow.step",
    .label = "Level step",
    .help = "The size of each level of the pyramid, as a fraction of the next larger one.",
    .initial = 0.5,
    .min = 0.5,
    .max = 0.9,
    .decimals = 2,
    .unit = "×",
    .implies = leavesNamedQuality,
};

inline constexpr Param flowWarps{
    .key = "flow.warps",
    .label = "Warps",
    .help = "How often, at each level, the new frame is warped back by the flow so far.",
    .initial = 3.0,
    .min = 1,
    .max = 10,
    .unit = "/level",
    .implies = leavesNamedQuality,
};

inline constexpr Param flowIterations{
    .key = "flow.iterations",
    .label = "Iterations",
    .help = "How many iterations refine the flow after each warp.",
    .initial = 20.0,
    .min = 1,
    .max = 100,
    .unit = "/warp",
    .implies = leavesNamedQuality,
};

inline constexpr Param flowResolution{
    .key = "flow.resolution",
    .label = "Working resolution",
    .help = "The flow is found at this fraction of the frame's width and height, and then enlarged.",
    .initial = 100.0,
    .min = 5,
    .max = 100,
    .unit = "%",
    .implies = leavesNamedQuality,
    .scalesWork = true,
};

inline constexpr Param flowScale{
    .key = "flow.scale",
    .label = "Full colour at",
    .help = "The speed that has the full colour. It stays fixed, so that colours do not flicker.",
    .initial = 8.0,
    .min = 0.5,
    .max = 100,
    .decimals = 1,
    .scale = NumberScale::Logarithmic,
    .unit = "px",
};

inline constexpr Param flowArrowSpacing{
    .key = "flow.arrow_spacing",
    .label = "Arrow spacing",
    .help = "The distance between arrows, as a fraction of the frame's longer side.",
    .initial = 2.5,
    .min = 1,
    .max = 10,
    .decimals = 1,
    .scale = NumberScale::Logarithmic,
    .unit = "%",
};

inline constexpr Param flowArrowGain{
    .key = "flow.arrow_gain",
    .label = "Arrow length",
    .help = "An arrow shows the motion of this many frames.",
    .initial = 3.0,
    .min = 0.5,
    .max = 20,
    .decimals = 1,
    .scale = NumberScale::Logarithmic,
    .unit = "frames",
};

Filter flowFilter();

std::unique_ptr<Pass> makeCpuFlow();
std::unique_ptr<Pass> makeCudaFlow();

} // namespace kernelcam
