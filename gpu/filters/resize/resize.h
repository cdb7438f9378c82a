#pragma once

#include "core/pass.h"

namespace kernelcam {

std::string normaliseResizeSize(std::string_view typed);
std::string resizeDetail(const Settings& settings);
Geometry geometryOfResized(const Settings& settings, const Geometry& input, const Pictures* pictures);

inline constexpr View resizeView{
    .name = "resize",
    .title = "Resized",
    .help = "Its input at another size.",
    .format = PixelFormat::Bgr,
    .keepsChannels = true,
    .detail = resizeDetail,
    .chooseGeometry = geometryOfResized,
};

inline constexpr Param resizeInput = mainInput("resize.input", InputForm::AsItIs);

inline constexpr std::array<std::string_view, 5> usualResizeSizes{"0.25", "0.5", "2", "640x480", "1280x720"};
inline constexpr Param resizeSize{
    .key = "resize.size",
    .label = "Size",
    .help = "The new size, or a factor for both sides. A side that shrinks is averaged by area, and one that "
            "grows is bilinear.",
    .type = ParamType::Text,
    .initial = "0.5",
    .choices = usualResizeSizes,
    .accepts = "WxH in pixels, or a factor from 0.01 to 16",
    .normalise = normaliseResizeSize,
};

// Returns why the settings cannot be met for an input of this size, or nothing if they can.
std::string refusalToResize(const Settings& settings, Size input);

Filter resizeFilter();

} // namespace kernelcam
