#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace kernelcam {

enum class Curve : std::uint8_t { None, Line, Parabola, Sine };

struct Sample {
    double x;
    double y;
};

// Holds the curve that fits some samples best, by least squares.
struct CurveFit {
    Curve curve;
    double origin;                      // The coefficients are for x less this, which keeps them accurate.
    std::vector<double> coefficients{}; // These go with 1, x and x², or with 1, the cosine and the sine.
    double frequency = 0;               // This is in radians for each unit of x.
    double error = 0;                   // This is the root of the mean squared miss.

    // Returns nothing if there are too few samples at different places.
    static std::optional<CurveFit> of(Curve curve, std::span<const Sample> samples);

    double operator()(double x) const;
    std::string words() const;
};

} // namespace kernelcam
