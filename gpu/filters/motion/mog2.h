#pragma once

#include "filters/motion/mixture.h"

namespace kernelcam {

// Zivkovic's adaptive mixture (2004), with OpenCV's order of operations.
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
    float darkestShadow; // Above 1, there are none.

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

    template <typename F> KERNELCAM_HOST_DEVICE F levelOf(int x, int y, const Channels<F>& colour) const
    {
        const std::size_t pixel = state.pixels.of(x, y);
        const F rate = rates.at<F>(x, y);
        F count = lesser(loadWide<F>(state.counts + pixel), everywhere<F>(mostModes));
        Modes<F, fields> modes;
        KERNELCAM_UNROLL
        for (int mode = 0; mode < mostGaussians; ++mode) {
            if (any(count > static_cast<float>(mode)))
                modes.template load<weightField, weightField>(state, pixel, mode);
        }
        // Most pixels match their first mode, and so never need more of the others than the weight.
        const F countBefore = count;
        int known = 0;
        const auto learnShape = [&](int mode) {
            modes.template load<meanField, varianceField>(state, pixel, mode);
            known = mode + 1;
        };

        F changed = everywhere<F>(-1); // The last mode of which more than the weight has.
        const auto isBackground = update(modes, count, changed, colour, rate, learnShape);
        if (any(!isBackground || changed < 0)) {
            KERNELCAM_UNROLL
            for (int mode = 0; mode < mostGaussians; ++mode) {
                if (mode >= known && any(countBefore > static_cast<float>(mode)))
                    learnShape(mode);
            }
        }
        if (const auto isNew = changed < 0 && rate > 0; any(isNew))
            add(modes, count, changed, colour, rate, isNew);

        if (rates.usual > 0) {
            storeWide(count, state.counts + pixel);
            KERNELCAM_UNROLL
            for (int mode = 0; mode < mostGaussians; ++mode) {
                if (any(changed >= static_cast<float>(mode)))
                    modes.template store<0, fields - 1>(state, pixel, mode);
                else if (any(count > static_cast<float>(mode)))
                    modes.template store<weightField, weightField>(state, pixel, mode);
            }
        }
        if (!any(!isBackground))
            return F{};
        return isBackground ? F{} : levelInFront(modes, count, colour);
    }

    template <typename F> KERNELCAM_HOST_DEVICE static void promote(Modes<F, fields>& modes, F place)
    {
        modes.promote(place, [](const auto& mode, const auto& before) {
            return mode[weightField] >= before[weightField];
        });
    }

    // Ages every mode, and moves the first that matches towards the colour.
    template <typename F, typename LearnShape>
    KERNELCAM_HOST_DEVICE auto update(Modes<F, fields>& modes, F& count, F& match, const Channels<F>& colour,
                                      F rate, LearnShape learnShape) const
    {
        const F prune = rate * complexityPrior;
        F total{};
        auto isBackground = total > 0;
        KERNELCAM_UNROLL
        for (int mode = 0; mode < mostGaussians; ++mode) {
            const auto inUse = count > static_cast<float>(mode);
            if (!any(inUse))
                break;
            auto& field = modes[mode];
            F weight = (1 - rate) * field[weightField] - prune;
            if (const auto searching = inUse && match < 0; any(searching)) {
                learnShape(mode);
                const Channels<F> away{field[meanField] - colour[0], field[meanField + 1] - colour[1],
                                       field[meanField + 2] - colour[2]};
                const F distance = dot(away, away);
                const F variance = field[varianceField];
                isBackground =
                    isBackground || (searching && total < backgroundShare && distance < threshold * variance);
                const auto matches = searching && distance < matchThreshold * variance;
                weight = matches ? weight + rate : weight;
                const F pull = matches && rate > 0 ? rate / weight : F{};
                KERNELCAM_UNROLL
                for (int channel = 0; channel < 3; ++channel)
                    field[meanField + channel] -= pull * away[channel];
                const F adapted = clamped(variance + pull * (distance - variance),
                                          everywhere<F>(leastVariance), everywhere<F>(mostVariance));
                field[varianceField] = matches ? adapted : variance;
                match = matches ? everywhere<F>(static_cast<float>(mode)) : match;
            }
            const auto fades = inUse && weight < prune;
            count = fades ? count - 1 : count;
            field[weightField] = inUse && !fades ? weight : F{};
            total += field[weightField];
        }
        promote(modes, match);
        const F scale = total > 0x1p-23F ? 1 / total : F{};
        KERNELCAM_UNROLL
        for (int mode = 0; mode < mostGaussians; ++mode)
            modes[mode][weightField] *= scale;
        return isBackground;
    }

    template <typename F, typename Mask>
    KERNELCAM_HOST_DEVICE void add(Modes<F, fields>& modes, F& count, F& changed, const Channels<F>& colour,
                                   F rate, Mask isNew) const
    {
        count = isNew && count < mostModes ? count + 1 : count;
        const F place = isNew ? count - 1 : everywhere<F>(-1);
        const std::array<F, fields> born{count == 1 ? everywhere<F>(1) : rate, colour[0], colour[1],
                                         colour[2], everywhere<F>(firstVariance)};
        KERNELCAM_UNROLL
        for (int mode = 0; mode < mostGaussians; ++mode) {
            modes[mode][weightField] *= isNew ? 1 - rate : everywhere<F>(1);
            KERNELCAM_UNROLL
            for (int field = 0; field < fields; ++field)
                modes[mode][field] = place == static_cast<float>(mode) ? born[field] : modes[mode][field];
        }
        promote(modes, place);
        changed = greater(changed, place);
    }

    // A shadow is a background mode's colour, only darker.
    template <typename F>
    KERNELCAM_HOST_DEVICE F levelInFront(Modes<F, fields>& modes, F count, const Channels<F>& colour) const
    {
        F level = everywhere<F>(255);
        F total{};
        auto searching = everywhere<F>(darkestShadow) <= 1;
        KERNELCAM_UNROLL
        for (int mode = 0; mode < mostGaussians; ++mode) {
            const Channels<F> mean = modes.mean(mode);
            const F along = dot(colour, mean);
            const F length = dot(mean, mean);
            searching =
                searching && count > static_cast<float>(mode) && length != 0 && total <= backgroundShare;
            if (!any(searching))
                break;
            const F shade = along / length;
            const Channels<F> away{shade * mean[0] - colour[0], shade * mean[1] - colour[1],
                                   shade * mean[2] - colour[2]};
            const auto isShadow = searching && along <= length && along >= darkestShadow * length &&
                                  dot(away, away) < threshold * modes[mode][varianceField] * shade * shade;
            level = isShadow ? everywhere<F>(shadowLevel) : level;
            total += modes[mode][weightField];
        }
        return level;
    }
};

} // namespace kernelcam
