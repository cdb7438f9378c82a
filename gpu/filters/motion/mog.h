#pragma once

#include "filters/motion/mixture.h"

namespace kernelcam {

// This is KaewTraKulPong and Bowden's mixture (2001), as OpenCV has it.
struct Mog {
    static constexpr int varianceField = 4; // There is a variance for each channel.
    static constexpr int keyField = 7;      // Modes are in falling order of weight over deviation.
    static constexpr int fields = 8;
    static constexpr int varianceFields = 3;
    static constexpr bool isMixture = true;
    static constexpr float firstWeight = 0.05F;
    static constexpr float firstVariance = 900;
    static constexpr float firstKey = 0.000962250449F; // This is firstWeight / sqrt(3 * firstVariance).
    static constexpr float matchThreshold = mogMatchThreshold;

    Mixtures<fields> state;
    LearningRates rates;
    float backgroundShare;
    float leastVariance;
    float mostModes;

    static Mog from(const Settings& settings, Mixtures<fields> state, LearningRates rates)
    {
        const float noise = settings.real(mogNoise);
        return {state, rates, settings.real(mogRatio), noise * noise, settings.real(mogModes)};
    }
    static double scheduledRate(const Settings& settings, std::int64_t frame)
    {
        return 1 / lesser(static_cast<double>(frame), settings.number(mogHistory));
    }
    static int settlingFrames(const Settings& settings) { return settings.whole(mogHistory); }
};

} // namespace kernelcam
