#include "filters/edges/blur.h"

#include <cmath>

namespace kernelcam {
namespace {

// This is OpenCV's 8-bit Gaussian. Its taps are in 256ths, and are rounded from the outside in, with the
// error carried along.
SeparableBlur gaussian(int radius, double sigma)
{
    constexpr int unit = 256;
    const auto bell = [sigma](int distance) { return std::exp(-distance * distance / (2 * sigma * sigma)); };
    double total = 0;
    for (int distance = -radius; distance <= radius; ++distance)
        total += bell(distance);

    SeparableBlur blur{.radius = 0, .divisor = unit * unit};
    int remaining = unit;
    double error = 0;
    for (int distance = radius; distance > 0; --distance) {
        const double exact = unit * bell(distance) / total + error;
        const auto tap = static_cast<std::uint16_t>(std::lrint(exact));
        error = exact - tap;
        blur.taps[distance] = tap;
        remaining -= 2 * tap;
        if (tap != 0) // Outer taps that round to zero are dropped, as they would only cost time.
            blur.radius = std::max(blur.radius, distance);
    }
    blur.taps[0] = static_cast<std::uint16_t>(remaining);
    return blur;
}

SeparableBlur box(int radius)
{
    const unsigned side = 2 * radius + 1;
    SeparableBlur blur{.radius = radius, .divisor = side * side};
    blur.taps.fill(1);
    return blur;
}

} // namespace

int blurRadiusOf(const Settings& settings)
{
    const double size = settings.number(blurSize);
    return static_cast<int>(std::lrint(size > 0 ? size : 6 * settings.number(blurSigma) + 1)) / 2;
}

SeparableBlur SeparableBlur::from(const Settings& settings)
{
    const double sigma = settings.number(blurSigma);
    const int radius = blurRadiusOf(settings);
    switch (settings.choice<BlurKind>(blurKind)) {
    case BlurKind::Gaussian: return gaussian(radius, sigma);
    case BlurKind::Box: return box(radius);
    default: return {};
    }
}

} // namespace kernelcam
