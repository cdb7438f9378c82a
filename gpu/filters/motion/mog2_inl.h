// Judges a pixel by MOG2, and learns from it. See mixture_inl.h for how this is included.

struct Mog2Update : Mog2 {
    KERNELCAM_HOST_DEVICE Floats levelOf(int x, int y, const Channels<Floats>& colour) const
    {
        const std::size_t pixel = state.pixels.of(x, y);
        const Floats rate = ratesAt(rates, x, y);
        Floats count = smaller(loadFloats(state.counts + pixel), Floats(mostModes));
        Modes<fields> modes;
        KERNELCAM_UNROLL
        for (int mode = 0; mode < mostGaussians; ++mode) {
            if (any(count > static_cast<float>(mode)))
                modes.load<weightField, weightField>(state, pixel, mode);
        }
        // Most pixels match their first mode, and so need only the weights of the other modes.
        const Floats countBefore = count;
        int known = 0;
        const auto learnShape = [&](int mode) {
            modes.load<meanField, varianceField>(state, pixel, mode);
            known = mode + 1;
        };

        Floats changed = Floats(-1); // This is the last mode in which more than the weight has changed.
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
            storeFloats(count, state.counts + pixel);
            KERNELCAM_UNROLL
            for (int mode = 0; mode < mostGaussians; ++mode) {
                if (any(changed >= static_cast<float>(mode)))
                    modes.store<0, fields - 1>(state, pixel, mode);
                else if (any(count > static_cast<float>(mode)))
                    modes.store<weightField, weightField>(state, pixel, mode);
            }
        }
        if (!any(!isBackground))
            return 0;
        return select(isBackground, 0, levelInFront(modes, count, colour));
    }

    KERNELCAM_HOST_DEVICE static void promote(Modes<fields>& modes, Floats place)
    {
        modes.promote(place, [](const auto& mode, const auto& before) {
            return mode[weightField] >= before[weightField];
        });
    }

    // Ages every mode, and moves the first that matches towards the colour.
    template <typename LearnShape>
    KERNELCAM_HOST_DEVICE Mask update(Modes<fields>& modes, Floats& count, Floats& match,
                                      const Channels<Floats>& colour, Floats rate,
                                      LearnShape learnShape) const
    {
        const Floats prune = rate * complexityPrior;
        Floats total = 0;
        auto isBackground = total > 0;
        KERNELCAM_UNROLL
        for (int mode = 0; mode < mostGaussians; ++mode) {
            const auto inUse = count > static_cast<float>(mode);
            if (!any(inUse))
                break;
            auto& field = modes[mode];
            Floats weight = (1 - rate) * field[weightField] - prune;
            if (const auto searching = inUse && match < 0; any(searching)) {
                learnShape(mode);
                const Channels<Floats> away{field[meanField] - colour[0], field[meanField + 1] - colour[1],
                                            field[meanField + 2] - colour[2]};
                const Floats distance = dot(away, away);
                const Floats variance = field[varianceField];
                isBackground =
                    isBackground || (searching && total < backgroundShare && distance < threshold * variance);
                const auto matches = searching && distance < matchThreshold * variance;
                weight = select(matches, weight + rate, weight);
                const Floats pull = select(matches && rate > 0, rate / weight, 0);
                KERNELCAM_UNROLL
                for (int channel = 0; channel < 3; ++channel)
                    field[meanField + channel] -= pull * away[channel];
                const Floats adapted =
                    smaller(larger(variance + pull * (distance - variance), leastVariance), mostVariance);
                field[varianceField] = select(matches, adapted, variance);
                match = select(matches, Floats(static_cast<float>(mode)), match);
            }
            const auto fades = inUse && weight < prune;
            count = select(fades, count - 1, count);
            field[weightField] = select(inUse && !fades, weight, 0);
            total += field[weightField];
        }
        promote(modes, match);
        const Floats scale = select(total > 0x1p-23F, 1 / total, 0);
        KERNELCAM_UNROLL
        for (int mode = 0; mode < mostGaussians; ++mode)
            modes[mode][weightField] *= scale;
        return isBackground;
    }

    KERNELCAM_HOST_DEVICE void add(Modes<fields>& modes, Floats& count, Floats& changed,
                                   const Channels<Floats>& colour, Floats rate, Mask isNew) const
    {
        count = select(isNew && count < mostModes, count + 1, count);
        const Floats place = select(isNew, count - 1, Floats(-1));
        const std::array<Floats, fields> born{select(count == 1, 1, rate), colour[0], colour[1], colour[2],
                                              Floats(firstVariance)};
        KERNELCAM_UNROLL
        for (int mode = 0; mode < mostGaussians; ++mode) {
            modes[mode][weightField] *= select(isNew, 1 - rate, Floats(1));
            KERNELCAM_UNROLL
            for (int field = 0; field < fields; ++field)
                modes[mode][field] =
                    select(place == static_cast<float>(mode), born[field], modes[mode][field]);
        }
        promote(modes, place);
        changed = larger(changed, place);
    }

    // A shadow is a background mode's colour, only darker.
    KERNELCAM_HOST_DEVICE Floats levelInFront(Modes<fields>& modes, Floats count,
                                              const Channels<Floats>& colour) const
    {
        Floats level = Floats(255);
        Floats total = 0;
        auto searching = Floats(darkestShadow) <= 1;
        KERNELCAM_UNROLL
        for (int mode = 0; mode < mostGaussians; ++mode) {
            const Channels<Floats> mean = modes.mean(mode);
            const Floats along = dot(colour, mean);
            const Floats length = dot(mean, mean);
            searching =
                searching && count > static_cast<float>(mode) && length > 0 && total <= backgroundShare;
            if (!any(searching))
                break;
            const Floats shade = along / length;
            const Channels<Floats> away{shade * mean[0] - colour[0], shade * mean[1] - colour[1],
                                        shade * mean[2] - colour[2]};
            const auto isShadow = searching && along <= length && along >= darkestShadow * length &&
                                  dot(away, away) < threshold * modes[mode][varianceField] * shade * shade;
            level = select(isShadow, Floats(shadowLevel), level);
            total += modes[mode][weightField];
        }
        return level;
    }
};

KERNELCAM_HOST_DEVICE Mog2Update updateOf(const Mog2& method)
{
    return {method};
}
