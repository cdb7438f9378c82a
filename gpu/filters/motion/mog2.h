#pragma once

#include "filters/motion/mixture.h"

namespace kernelcam {

// This is Zivkovic's adaptive mixture (2004), with OpenCV's order of operations.
struct Mog2 {
    static constexpr int varianceField = 4;
    static constexpr int fields = 5;
    static constexpr int varianceFields = 1;
    static constexpr bool isMixture = true;
    static constexpr float firstVariance = 15;
    static constexpr float mostVariance = 75;
    static constexpr float complexityPrior = 0.05F;

    Mixtures<fields> state;
    LearningRates rates;
    float threshold;
    float matchThreshold;
    float backgroundShare;
    float leastVariance;
    float mostModes;
    float darkestShadow; // A value above 1 turns shadows off.

    static Mog2 from(const Settings& settings, Mixtures<fields> state, LearningRates rates)
    {
        return {state,
                rates,
                settings.real(mog2Threshold),
                settings.real(mog2Match),
                settings.real(mog2Ratio),
                settings.real(mog2LeastVariance),
                settings.real(mog2Modes),
                settings.isOn(mog2Shadows) ? settings.real(mog2ShadowThreshold) : 2};
    }
    static double scheduledRate(const Settings& settings, std::int64_t frame)
    {
        return 1 / lesser(2 * static_cast<double>(frame), settings.number(mog2History));
    }
    static int settlingFrames(const Settings& settings) { return settings.whole(mog2History) / 2; }
};

} // namespace kernelcam
