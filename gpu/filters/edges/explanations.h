#pragma once

#include "core/explanation.h"
#include "filters/edges/gradient.h"

// The edge chain spelt out: for one pixel, and as OpenCV Python.
namespace kernelcam {

// The input around a pixel, the operator's weights, and their products.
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

// An expression.
std::string derivativeInPython(const Settings& settings, bool across);

// Statements that set gx, gy and `variable`.
std::string magnitudeInPython(const Settings& settings, std::string_view variable);

} // namespace kernelcam
