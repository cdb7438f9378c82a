// Judges a pixel by MOG, and learns from it. See mixture_inl.h for how this is included.

struct MogUpdate : Mog {
    KERNELCAM_HOST_DEVICE Floats levelOf(int x, int y, const Channels<Floats>& colour) const
    {
        const std::size_t pixel = state.pixels.of(x, y);
        Floats count = smaller(loadFloats(state.counts + pixel), Floats(mostModes));
        Modes<fields> modes;
        KERNELCAM_UNROLL
        for (int mode = 0; mode < mostGaussians; ++mode) {
            if (const auto inUse = count > static_cast<float>(mode); any(inUse)) {
                modes[mode][weightField] = select(inUse, loadFloats(state.at(pixel, mode, weightField)), 0);
                modes[mode][keyField] = select(inUse, loadFloats(state.at(pixel, mode, keyField)), 0);
            }
        }

        const Floats rate = ratesAt(rates, x, y);
        Floats place = Floats(-1);
        Floats sumBefore = 0;
        Floats changed = search(modes, pixel, colour, rate, place, sumBefore);
        if (rates.usual > 0) {
            modes.promote(place, [](const auto& mode, const auto& before) {
                return mode[keyField] > before[keyField];
            });
            // OpenCV adds up the weights before the match's old place first, and the rest after the move.
            const Floats summedUpTo = select(place < 0, 0, changed);
            sumBefore = select(place < 0, 0, sumBefore);
            if (any(place < 0))
                replace(modes, colour, changed, place);
            count = larger(count, changed + 1);
            storeFloats(count, state.counts + pixel);
            normaliseAndStore(modes, pixel, count, changed, summedUpTo, sumBefore);
        }

        Floats total = 0;
        KERNELCAM_UNROLL
        for (int mode = 0; mode < mostGaussians - 1; ++mode)
            total += select(place > static_cast<float>(mode), modes[mode][weightField], 0);
        return select(place < 0 || total > backgroundShare, Floats(255), 0);
    }

    // Updates the first mode that matches. Returns that mode's place, or else the place where a new mode
    // would go.
    KERNELCAM_HOST_DEVICE Floats search(Modes<fields>& modes, std::size_t pixel,
                                        const Channels<Floats>& colour, Floats rate, Floats& match,
                                        Floats& sumBefore) const
    {
        Floats end = 0;
        auto searching = end == 0;
        KERNELCAM_UNROLL
        for (int mode = 0; mode < mostGaussians; ++mode) {
            auto& field = modes[mode];
            const Floats weight = field[weightField];
            end = select(searching, Floats(static_cast<float>(mode)), end);
            searching = searching && weight >= 0x1p-23F;
            if (!any(searching))
                break;
            modes.load<meanField, keyField - 1>(state, pixel, mode);
            const Channels<Floats> away{colour[0] - field[meanField], colour[1] - field[meanField + 1],
                                        colour[2] - field[meanField + 2]};
            const auto spread = [&] {
                return field[varianceField] + field[varianceField + 1] + field[varianceField + 2];
            };
            const auto matches = searching && dot(away, away) < matchThreshold * spread();
            const Floats pull = select(matches, rate, 0);
            KERNELCAM_UNROLL
            for (int channel = 0; channel < 3; ++channel) {
                Floats& variance = field[varianceField + channel];
                field[meanField + channel] += pull * away[channel];
                variance = select(matches,
                                  larger(variance + pull * (away[channel] * away[channel] - variance),
                                         Floats(leastVariance)),
                                  variance);
            }
            field[weightField] += pull * (1 - weight);
            field[keyField] = select(matches, weight / squareRoot(spread()), field[keyField]);
            match = select(matches, end, match);
            searching = searching && !matches;
            sumBefore += select(searching, weight, 0);
        }
        return smaller(end, Floats(mostModes - 1));
    }

    // Starts a mode at `end`, for pixels that have no `place`.
    KERNELCAM_HOST_DEVICE static void replace(Modes<fields>& modes, const Channels<Floats>& colour,
                                              Floats end, Floats& place)
    {
        const Floats variance = Floats(firstVariance);
        const std::array<Floats, fields> born{
            Floats(firstWeight), colour[0], colour[1], colour[2], variance, variance, variance,
            Floats(firstKey)};
        KERNELCAM_UNROLL
        for (int mode = 0; mode < mostGaussians; ++mode) {
            const auto here = place < 0 && end == static_cast<float>(mode);
            KERNELCAM_UNROLL
            for (int field = 0; field < fields; ++field)
                modes[mode][field] = select(here, born[field], modes[mode][field]);
        }
        place = select(place < 0, end, place);
    }

    KERNELCAM_HOST_DEVICE void normaliseAndStore(Modes<fields>& modes, std::size_t pixel, Floats count,
                                                 Floats changed, Floats summedUpTo, Floats sum) const
    {
        KERNELCAM_UNROLL
        for (int mode = 0; mode < mostGaussians; ++mode)
            sum += select(summedUpTo <= static_cast<float>(mode), modes[mode][weightField], 0);
        const Floats scale = 1 / sum;
        KERNELCAM_UNROLL
        for (int mode = 0; mode < mostGaussians; ++mode) {
            if (!any(count > static_cast<float>(mode)))
                break;
            modes[mode][weightField] *= scale;
            modes[mode][keyField] *= scale;
            modes.store<weightField, weightField>(state, pixel, mode);
            modes.store<keyField, keyField>(state, pixel, mode);
            // A neighbour in the same vector may have a mode here that was never loaded.
            const auto differs = changed >= static_cast<float>(mode);
            if (!any(differs))
                continue;
            KERNELCAM_UNROLL
            for (int field = meanField; field < keyField; ++field) {
                float* stored = state.at(pixel, mode, field);
                storeFloats(select(differs, modes[mode][field], loadFloats(stored)), stored);
            }
        }
    }
};

KERNELCAM_HOST_DEVICE MogUpdate updateOf(const Mog& method)
{
    return {method};
}
