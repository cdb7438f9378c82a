#pragma once

#include "core/angle.h"
#include "core/runner.h"
#include "core/stencil.h"
#include "filters/edges/gradient.h"
#include "filters/gradients/gradients.h"

namespace kernelcam {

template <bool Across> struct SignedShade {
    Magnitude magnitude;

    KERNELCAM_HOST_DEVICE std::uint8_t operator()(Gradient gradient) const
    {
        return roundToByte(128 + magnitude.gain * static_cast<float>(Across ? gradient.x : gradient.y));
    }
};

// The colour is fully saturated. Red is at 0 turns, green at a third, and blue at two thirds.
KERNELCAM_HOST_DEVICE Colour colourOfHue(float turns, float value)
{
    const float sixths = 6 * turns;
    const auto channel = [value](float share) { return roundToByte(value * clamped(share, 0.0F, 1.0F)); };
    return {channel(2 - fabsf(sixths - 4)), channel(2 - fabsf(sixths - 2)), channel(fabsf(sixths - 3) - 1)};
}

struct HueShade {
    Magnitude magnitude;

    KERNELCAM_HOST_DEVICE Colour operator()(Gradient gradient) const
    {
        return colourOfHue(turnsOf(static_cast<float>(gradient.x), static_cast<float>(gradient.y)),
                           static_cast<float>(magnitude(gradient)));
    }
};

template <PassRunner Runner, typename Shade> class ShadedGradientPass final : public Pass {
public:
    void run(const Job& job) override
    {
        withOperator(job.settings.choice<GradientOperator>(sobelOperator), [&](auto kind) {
            using Formula = ShadedGradient<decltype(kind)::value, Shade>;
            Runner(job).paint(job.size, job.output(),
                              Stencil<Formula>{job.input(), job.size, {{Magnitude::from(job.settings)}}});
        });
    }
};

template <PassRunner Runner> using GradientXPass = ShadedGradientPass<Runner, SignedShade<true>>;
template <PassRunner Runner> using GradientYPass = ShadedGradientPass<Runner, SignedShade<false>>;
template <PassRunner Runner> using DirectionPass = ShadedGradientPass<Runner, HueShade>;

} // namespace kernelcam
