#pragma once

#include "filters/motion/mixture.h"

namespace kernelcam {

// KaewTraKulPong and Bowden's mixture (2001), as OpenCV has it.
struct Mog {
    static constexpr int varianceField = 4; // One for each channel.
    static constexpr int keyField = 7;      // Modes are in falling order of weight over deviation.
    static constexpr int fields = 8;
    static constexpr int varianceFields = 3;
    static constexpr bool isMixture = true;
    static constexpr float firstWeight = 0.05F;
    static constexpr float firstVariance = 900;
    static constexpr float firstKey = 0.000962250449F; // firstWeight / sqrt(3 * firstVariance)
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

    template <typename F> KERNELCAM_HOST_DEVICE F levelOf(int x, int y, const Channels<F>& colour) const
    {
        const std::size_t pixel = state.pixels.of(x, y);
        F count = lesser(loadWide<F>(state.counts + pixel), everywhere<F>(mostModes));
        Modes<F, fields> modes;
        KERNELCAM_UNROLL
        for (int mode = 0; mode < mostGaussians; ++mode) {
            if (const auto inUse = count > static_cast<float>(mode); any(inUse)) {
                modes[mode][weightField] = inUse ? loadWide<F>(state.at(pixel, mode, weightField)) : F{};
                modes[mode][keyField] = inUse ? loadWide<F>(state.at(pixel, mode, keyField)) : F{};
            }
        }

        const F rate = rates.at<F>(x, y);
        F place = everywhere<F>(-1);
        F sumBefore{};
        F changed = search(modes, pixel, colour, rate, place, sumBefore);
        if (rates.usual > 0) {
            modes.promote(place, [](const auto& mode, const auto& before) {
                return mode[keyField] > before[keyField];
            });
            // OpenCV adds up the weights before the match's old place first, and the rest after the move.
            const F summedUpTo = place < 0 ? F{} : changed;
            sumBefore = place < 0 ? F{} : sumBefore;
            if (any(place < 0))
                replace(modes, colour, changed, place);
            count = greater(count, changed + 1);
            storeWide(count, state.counts + pixel);
            normaliseAndStore(modes, pixel, count, changed, summedUpTo, sumBefore);
        }

        F total{};
        KERNELCAM_UNROLL
        for (int mode = 0; mode < mostGaussians - 1; ++mode)
            total += place > static_cast<float>(mode) ? modes[mode][weightField] : F{};
        return place < 0 || total > backgroundShare ? everywhere<F>(255) : F{};
    }

    // Updates the first mode that matches. Returns where the search ended: there, or where a new one would
    // go.
    template <typename F>
    KERNELCAM_HOST_DEVICE F search(Modes<F, fields>& modes, std::size_t pixel, const Channels<F>& colour,
                                   F rate, F& match, F& sumBefore) const
    {
        F end{};
        auto searching = end == 0;
        KERNELCAM_UNROLL
        for (int mode = 0; mode < mostGaussians; ++mode) {
            auto& field = modes[mode];
            const F weight = field[weightField];
            end = searching ? everywhere<F>(static_cast<float>(mode)) : end;
            searching = searching && weight >= 0x1p-23F;
            if (!any(searching))
                break;
            modes.template load<meanField, keyField - 1>(state, pixel, mode);
            const Channels<F> away{colour[0] - field[meanField], colour[1] - field[meanField + 1],
                                   colour[2] - field[meanField + 2]};
            const auto spread = [&] {
                return field[varianceField] + field[varianceField + 1] + field[varianceField + 2];
            };
            const auto matches = searching && dot(away, away) < matchThreshold * spread();
            const F pull = matches ? rate : F{};
            KERNELCAM_UNROLL
            for (int channel = 0; channel < 3; ++channel) {
                F& variance = field[varianceField + channel];
                field[meanField + channel] += pull * away[channel];
                variance = matches ? greater(variance + pull * (away[channel] * away[channel] - variance),
                                             everywhere<F>(leastVariance))
                                   : variance;
            }
            field[weightField] += pull * (1 - weight);
            field[keyField] = matches ? weight / squareRoot(spread()) : field[keyField];
            match = matches ? end : match;
            searching = searching && !matches;
            sumBefore += searching ? weight : F{};
        }
        return lesser(end, everywhere<F>(mostModes - 1));
    }

    // Starts a mode at `end`, for pixels that have no `place`.
    template <typename F>
    KERNELCAM_HOST_DEVICE static void replace(Modes<F, fields>& modes, const Channels<F>& colour, F end,
                                              F& place)
    {
        const F variance = everywhere<F>(firstVariance);
        const std::array<F, fields> born{
            everywhere<F>(firstWeight), colour[0], colour[1], colour[2], variance, variance, variance,
            everywhere<F>(firstKey)};
        KERNELCAM_UNROLL
        for (int mode = 0; mode < mostGaussians; ++mode) {
            const auto here = place < 0 && end == static_cast<float>(mode);
            KERNELCAM_UNROLL
            for (int field = 0; field < fields; ++field)
                modes[mode][field] = here ? born[field] : modes[mode][field];
        }
        place = place < 0 ? end : place;
    }

    template <typename F>
    KERNELCAM_HOST_DEVICE void normaliseAndStore(Modes<F, fields>& modes, std::size_t pixel, F count,
                                                 F changed, F summedUpTo, F sum) const
    {
        KERNELCAM_UNROLL
        for (int mode = 0; mode < mostGaussians; ++mode)
            sum += summedUpTo <= static_cast<float>(mode) ? modes[mode][weightField] : F{};
        const F scale = 1 / sum;
        KERNELCAM_UNROLL
        for (int mode = 0; mode < mostGaussians; ++mode) {
            if (!any(count > static_cast<float>(mode)))
                break;
            modes[mode][weightField] *= scale;
            modes[mode][keyField] *= scale;
            modes.template store<weightField, weightField>(state, pixel, mode);
            modes.template store<keyField, keyField>(state, pixel, mode);
            // A neighbour in the same vector may have a mode here that was never loaded.
            const auto differs = changed >= static_cast<float>(mode);
            if (!any(differs))
                continue;
            KERNELCAM_UNROLL
            for (int field = meanField; field < keyField; ++field) {
                float* stored = state.at(pixel, mode, field);
                storeWide(differs ? modes[mode][field] : loadWide<F>(stored), stored);
            }
        }
    }
};

} // namespace kernelcam
