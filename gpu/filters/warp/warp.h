#pragma once

#include "core/pass.h"

namespace kernelcam {

std::string normaliseWarpSize(std::string_view typed);
std::string warpDetail(const Settings& settings);
Geometry geometryOfWarped(const Settings& settings, const Geometry& input, const Pictures* pictures);

inline constexpr View warpView{
    .name = "warp",
    .title = "Warped",
    .help = "What lies within four corners of its input, as if seen from straight above.",
    .format = PixelFormat::Bgr,
    .keepsChannels = true,
    .detail = warpDetail,
    .chooseGeometry = geometryOfWarped,
};

inline constexpr Param warpInput = mainInput("warp.input", InputForm::AsItIs);

inline constexpr Param warpCorners{
    .key = "warp.corners",
    .label = "Corners",
    .help = "The corners of something flat and rectangular, such as a page. Drag them on the input's tile.",
    .type = ParamType::Quadrilateral,
    .initial = "0,0 1,0 1,1 0,1",
};

inline constexpr std::array<std::string_view, 6> usualWarpSizes{automaticValue, "640x480",   "210x297 mm",
                                                                "297x210 mm",   "8.5x11 in", "11x8.5 in"};
inline constexpr Param warpSize{
    .key = "warp.size",
    .label = "Size",
    .help = "The size of the view in pixels, or the real size of the thing. With auto or a real size, the "
            "view has about as many "
            "pixels as the thing has along its longer edges.",
    .type = ParamType::Text,
    .initial = automaticValue,
    .choices = usualWarpSizes,
    .accepts = "auto, WxH in pixels, or WxH and a unit as in 297x210 mm",
    .normalise = normaliseWarpSize,
};

Filter warpFilter();

} // namespace kernelcam
