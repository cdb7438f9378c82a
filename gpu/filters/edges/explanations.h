#pragma once

#include "core/explanation.h"
#include "filters/edges/gradient.h"

// These functions spell out the edge chain, both for one pixel and as Python with OpenCV.
namespace kernelcam {

// Holds the input around a pixel, the operator's weights, and their products.
struct GradientAtProbe {
    explicit GradientAtProbe(const Probe& probe);

    NumberGrid pixels;
    NumberGrid across;
    NumberGrid down;
    Gradient gradient;
};

Explanation explainBlur(const Probe& probe);
Explanation explainSobel(const Probe& probe);

std::string blurInPython(const Settings& settings);

// Returns a Python expression.
std::string derivativeInPython(const Settings& settings, bool across);

// Returns Python statements that set gx, gy and `variable`.
std::string magnitudeInPython(const Settings& settings, std::string_view variable);

} // namespace kernelcam
