#pragma once

#include "filters/motion/cleanup_params.h"
#include "filters/motion/fgd_params.h"
#include "filters/motion/gmg_params.h"
#include "filters/motion/mixture_params.h"

// Background subtraction finds what moves in front of a fixed camera.
namespace kernelcam {

inline constexpr int shadowLevel = 127;

std::string methodDetail(const Settings& settings);

inline constexpr View maskView{
    .name = "mask",
    .title = "Mask",
    .help = "255 where something moves, 127 in its shadow, and 0 in the background.",
    .detail = methodDetail,
};

inline constexpr View foregroundView{
    .name = "foreground",
    .title = "Foreground",
    .help = "Its input where something moves, and black elsewhere.",
    .format = PixelFormat::Bgr,
};

inline constexpr View backgroundView{
    .name = "background",
    .title = "Background",
    .help = "The scene as the model has learnt it; for GMG, the likeliest colour.",
    .format = PixelFormat::Bgr,
};

inline constexpr View overlayView{
    .name = "overlay",
    .title = "Overlay",
    .help = "The mask tinted over its input, with a box around each blob.",
    .format = PixelFormat::Bgr,
};

inline constexpr Quantity movingShare{"{:.1f}% moving"};

inline constexpr Quantity cameraShift{"camera moved {:.0f} px"};
inline constexpr Quantity lightChange{"light changed {:.0f} frames ago"};

Filter motionFilter();

std::unique_ptr<Pass> makeCpuMotion();
std::unique_ptr<Pass> makeCudaMotion();

} // namespace kernelcam
