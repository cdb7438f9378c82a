#pragma once

#include "core/pass.h"
#include <vector>

namespace kernelcam {

inline constexpr View regionView{
    .name = "region",
    .title = "Region",
    .help = "Its input where that is kept, and black where it is ignored.",
    .format = PixelFormat::Bgr,
    .keepsChannels = true,
};

inline constexpr Param regionInput = mainInput("region.input", InputForm::AsItIs);

inline constexpr Param regionPolygons{
    .key = "region.polygons",
    .label = "Polygons",
    .help =
        "A pixel is in the region if its centre is in any of these. With none, the whole picture is kept.",
    .type = ParamType::Polygons,
    .initial = "",
};

inline constexpr std::array<std::string_view, 2> regionModes{"keep", "ignore"};
inline constexpr Param regionMode{
    .key = "region.mode",
    .label = "Mode",
    .help = "Whether only the polygons are kept, or everything but them.",
    .type = ParamType::Choice,
    .initial = "keep",
    .choices = regionModes,
};

// Returns the words of a BitMask that marks the pixels which are kept.
std::vector<std::uint32_t> keptPixels(const Settings& settings, Size size);

Filter regionFilter();

} // namespace kernelcam
