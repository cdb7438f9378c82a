#pragma once

#include "core/filter.h"

// The parts of the gradient whose size is the Sobel view. They share its operator and gain.
namespace kernelcam {

inline constexpr View gradientXView{
    .name = "gradient-x",
    .title = "Gradient x",
    .help = "gx: mid-grey where the blurred view is level, and lighter where it brightens to the right.",
    .workspace = "Edges",
};

inline constexpr View gradientYView{
    .name = "gradient-y",
    .title = "Gradient y",
    .help = "gy: mid-grey where the blurred view is level, and lighter where it brightens downwards.",
    .workspace = "Edges",
};

Legend directionLegend(const Settings& settings);

inline constexpr View directionView{
    .name = "direction",
    .title = "Direction",
    .help = "The way that the blurred view brightens, as a hue, as bright as the Sobel view.",
    .workspace = "Edges",
    .format = PixelFormat::Bgr,
    .legend = directionLegend,
};

Filter gradientXFilter();
Filter gradientYFilter();
Filter directionFilter();

std::unique_ptr<Pass> makeCpuGradientX();
std::unique_ptr<Pass> makeCpuGradientY();
std::unique_ptr<Pass> makeCpuDirection();
std::unique_ptr<Pass> makeCudaGradientX();
std::unique_ptr<Pass> makeCudaGradientY();
std::unique_ptr<Pass> makeCudaDirection();

} // namespace kernelcam
