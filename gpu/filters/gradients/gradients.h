#pragma once

#include "filters/edges/edges.h"

// These further passes of the Sobel filter show the parts of the gradient whose size is the Sobel view.
namespace kernelcam {

inline constexpr View gradientXView{
    .name = "gradient-x",
    .title = "Gradient x",
    .help = "The gradient across (gx). It is mid-grey where the input is flat, and lighter where it "
            "brightens to the right.",
};

inline constexpr View gradientYView{
    .name = "gradient-y",
    .title = "Gradient y",
    .help = "The gradient down (gy). It is mid-grey where the input is flat, and lighter where it brightens "
            "downwards.",
};

Legend directionLegend(const Settings& settings);

inline constexpr View directionView{
    .name = "direction",
    .title = "Direction",
    .help =
        "The hue shows the direction in which the input brightens. The brightness is that of the Sobel view.",
    .format = PixelFormat::Bgr,
    .legend = directionLegend,
};

PassInfo gradientXPass();
PassInfo gradientYPass();
PassInfo directionPass();

std::unique_ptr<Pass> makeCpuGradientX();
std::unique_ptr<Pass> makeCpuGradientY();
std::unique_ptr<Pass> makeCpuDirection();
std::unique_ptr<Pass> makeCudaGradientX();
std::unique_ptr<Pass> makeCudaGradientY();
std::unique_ptr<Pass> makeCudaDirection();

} // namespace kernelcam
