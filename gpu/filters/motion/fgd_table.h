#pragma once

#include "filters/motion/model.h"

namespace kernelcam {

struct FgdRules {
    float rate;
    float trainingRate;
    float certainty;
    float leastEvidence;
};

// Lists the vectors that each pixel has had, the most frequent first. `Key` packs a vector's `Bytes`
// components.
template <typename Key, int Bytes, int Consulted, int Kept> struct FgdTable {
    struct alignas(8) Head {
        float prior; // This is the prior probability of background.
        std::uint8_t count;
        bool trained;
    };
    struct alignas(8) Evidence {
        float seen;
        float seenAsBackground;
    };

    std::size_t pixels;
    int tolerance = 0;
    Head* heads = nullptr;
    Key* keys = nullptr;
    Evidence* evidence = nullptr;

    void takeMemory(Arena& arena)
    {
        heads = arena.take<Head>();
        keys = arena.take<Key>(Kept);
        evidence = arena.take<Evidence>(Kept);
    }

    static constexpr int far = 1 << 16;

    KERNELCAM_HOST_DEVICE int distance(Key one, Key other) const
    {
        int sum = 0;
        int most = 0;
        KERNELCAM_UNROLL
        for (int i = 0; i < Bytes; ++i) {
            const int difference =
                abs(static_cast<int>(one >> (8 * i) & 255) - static_cast<int>(other >> (8 * i) & 255));
            sum += difference;
            most = greater(most, difference);
        }
        return most <= tolerance ? sum : far;
    }

    KERNELCAM_HOST_DEVICE bool saysForeground(std::size_t pixel, Key key, const FgdRules& rules,
                                              bool ifUntrained) const
    {
        const Head head = heads[pixel];
        if (!head.trained)
            return ifUntrained;
        Evidence near{0, 0};
        for (int slot = 0; slot < lesser<int>(head.count, Consulted); ++slot) {
            const Evidence entry = evidence[slot * pixels + pixel];
            if (entry.seen <= rules.leastEvidence)
                break;
            if (distance(keys[slot * pixels + pixel], key) != far)
                near = {near.seen + entry.seen, near.seenAsBackground + entry.seenAsBackground};
        }
        return 2 * head.prior * near.seenAsBackground <= near.seen;
    }

    KERNELCAM_HOST_DEVICE void learn(std::size_t pixel, Key key, bool isBackground,
                                     const FgdRules& rules) const
    {
        const auto at = [&](int slot) { return slot * pixels + pixel; };
        Head head = heads[pixel];
        const float rate = head.trained ? rules.rate : rules.trainingRate;
        const float asBackground = isBackground ? rate : 0;
        head.prior = (1 - rate) * head.prior + asBackground;

        int count = 0;
        int nearest = -1;
        for (int least = far; count < head.count; ++count) {
            const Evidence entry = evidence[at(count)];
            if (entry.seen < 1e-10F)
                break;
            evidence[at(count)] = {entry.seen * (1 - rate), entry.seenAsBackground * (1 - rate)};
            const int away = distance(keys[at(count)], key);
            nearest = away < least ? count : nearest;
            least = lesser(least, away);
        }

        int slot = nearest;
        Evidence moving{rate, rate};
        if (nearest >= 0) {
            key = keys[at(slot)];
            moving = {evidence[at(slot)].seen + rate, evidence[at(slot)].seenAsBackground + asBackground};
        } else {
            count = lesser(count + 1, Kept);
            slot = count - 1;
        }
        for (; slot > 0 && evidence[at(slot - 1)].seen <= moving.seen; --slot) {
            keys[at(slot)] = keys[at(slot - 1)];
            evidence[at(slot)] = evidence[at(slot - 1)];
        }
        if (slot != nearest)
            keys[at(slot)] = key;
        evidence[at(slot)] = moving;
        head.count = static_cast<std::uint8_t>(count);
        takeStock(pixel, head, rules);
        heads[pixel] = head;
    }

    // Notes when there is evidence enough, and when it says that the scene has changed for good.
    KERNELCAM_HOST_DEVICE void takeStock(std::size_t pixel, Head& head, const FgdRules& rules) const
    {
        const int consulted = lesser<int>(head.count, Consulted);
        Evidence total{0, 0};
        for (int slot = 0; slot < consulted; ++slot) {
            const Evidence entry = evidence[slot * pixels + pixel];
            total = {total.seen + entry.seen, total.seenAsBackground + entry.seenAsBackground};
        }
        head.trained = head.trained || total.seen > rules.certainty;
        if (total.seen - head.prior * total.seenAsBackground <= rules.certainty || head.prior >= 1)
            return;
        for (int slot = 0; slot < consulted; ++slot) {
            Evidence& entry = evidence[slot * pixels + pixel];
            entry.seenAsBackground = (entry.seen - head.prior * entry.seenAsBackground) / (1 - head.prior);
        }
        if (Bytes == 3)
            head.prior = 1 - head.prior;
    }
};

using ColourTable = FgdTable<std::uint32_t, 3, 15, 25>;
using ChangeTable = FgdTable<std::uint64_t, 6, 25, 40>; // Its keys join the previous colour with this one.

} // namespace kernelcam
