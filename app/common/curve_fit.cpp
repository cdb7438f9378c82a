#include "common/curve_fit.h"

#include <algorithm>
#include <fmt/format.h>
#include <numbers>
#include <opencv2/core.hpp>

namespace kernelcam {
namespace {

cv::Vec3d termsAt(const CurveFit& fit, double x)
{
    x -= fit.origin;
    return fit.curve == Curve::Sine ? cv::Vec3d(1, std::cos(fit.frequency * x), std::sin(fit.frequency * x))
                                    : cv::Vec3d(1, x, fit.curve == Curve::Line ? 0 : x * x);
}

CurveFit solved(CurveFit fit, std::span<const Sample> samples)
{
    cv::Matx33d normal;
    cv::Vec3d sums;
    for (const auto [x, y] : samples) {
        const cv::Vec3d terms = termsAt(fit, x);
        normal += terms * terms.t();
        sums += terms * y;
    }
    normal(2, 2) += fit.curve == Curve::Line ? 1 : 0;
    const cv::Vec3d best = normal.solve(sums, cv::DECOMP_LU);
    fit.coefficients = {best[0], best[1], best[2]};
    double squares = 0;
    for (const auto [x, y] : samples)
        squares += std::pow(fit(x) - y, 2);
    fit.error = std::sqrt(squares / static_cast<double>(samples.size()));
    return fit;
}

// The strongest line of the spectrum is within half a step of the frequency, and a search finds the rest.
CurveFit fittedSine(CurveFit fit, std::span<const Sample> samples, double first, double span)
{
    constexpr int padding = 4;
    const auto count = static_cast<int>(samples.size());
    double mean = 0;
    for (const Sample sample : samples)
        mean += sample.y / count;
    cv::Mat_<cv::Vec2d> spectrum = cv::Mat_<cv::Vec2d>::zeros(1, cv::getOptimalDFTSize(padding * count));
    for (const auto [x, y] : samples)
        spectrum(cvRound((x - first) / span * (count - 1)))[0] += y - mean;
    cv::dft(spectrum, spectrum);
    const auto strongest =
        std::max_element(spectrum.begin() + 1, spectrum.begin() + spectrum.cols / 2,
                         [](const auto& one, const auto& other) { return one.dot(one) < other.dot(other); });
    const double step = 2 * std::numbers::pi * (count - 1) / span / spectrum.cols;
    const auto peak = static_cast<double>(strongest - spectrum.begin());
    const auto errorAt = [&](double frequency) {
        fit.frequency = frequency;
        return solved(fit, samples).error;
    };
    double low = step * std::max(peak - padding / 2.0, 0.2);
    double high = step * (peak + padding / 2.0);
    for (int round = 0; round < 24; ++round) {
        const double middle = (low + high) / 2;
        const double nudge = (high - low) / 20;
        if (errorAt(middle - nudge) < errorAt(middle + nudge))
            high = middle + nudge;
        else
            low = middle - nudge;
    }
    fit.frequency = (low + high) / 2;
    return solved(fit, samples);
}

} // namespace

std::optional<CurveFit> CurveFit::of(Curve curve, std::span<const Sample> samples)
{
    if (curve == Curve::None || samples.size() <= static_cast<std::size_t>(curve) + 1)
        return std::nullopt;
    const auto [first, last] = std::ranges::minmax(samples, {}, &Sample::x);
    if (first.x == last.x)
        return std::nullopt;
    const CurveFit start{curve, (first.x + last.x) / 2};
    return curve == Curve::Sine ? fittedSine(start, samples, first.x, last.x - first.x)
                                : solved(start, samples);
}

double CurveFit::operator()(double x) const
{
    return termsAt(*this, x).dot({coefficients[0], coefficients[1], coefficients[2]});
}

std::string CurveFit::words() const
{
    const double level = coefficients[0];
    const double first = coefficients[1];
    const double second = coefficients[2];
    const std::string miss = fmt::format(" · RMS miss {:.3g}", error);
    if (curve == Curve::Line)
        return fmt::format("slope {:.5g} · intercept {:.5g}", first, (*this)(0)) + miss;
    if (curve == Curve::Parabola)
        return fmt::format("acceleration {:.5g} · y = {:.5g} x² {:+.5g} x {:+.5g}", 2 * second, second,
                           first - 2 * second * origin, (*this)(0)) +
               miss;
    const double phase = std::remainder(std::atan2(first, second) - frequency * origin, 2 * std::numbers::pi);
    return fmt::format("period {:.5g} · amplitude {:.5g} · mean {:.5g} · phase {:.3f}",
                       2 * std::numbers::pi / frequency, std::hypot(first, second), level, phase) +
           miss;
}

} // namespace kernelcam
