#pragma once

#include "filters/features/descriptors.h"

namespace kernelcam {

KERNELCAM_HOST_DEVICE int hammingDistance(const Descriptor256& one, const Descriptor256& other)
{
    int distance = 0;
    KERNELCAM_UNROLL
    for (int i = 0; i < 4; ++i) {
#ifdef __CUDA_ARCH__
        distance += __popcll(one.words[i] ^ other.words[i]);
#else
        distance += std::popcount(one.words[i] ^ other.words[i]);
#endif
    }
    return distance;
}

// Holds the reference's points that are most like one point of the frame. Each entry is `likeness << 16 |
// ~index`, so that the best is the greatest, and cleared memory holds no entry.
struct Neighbours {
    int nearest;
    // This is the best point at a different spot. One corner is often found on several levels, and must not
    // count as its own rival.
    int rival;

    KERNELCAM_HOST_DEVICE static int entryOf(int distance, int index)
    {
        return (256 - distance) << 16 | (0xFFFF - index);
    }
    KERNELCAM_HOST_DEVICE static int distanceOf(int entry) { return 256 - (entry >> 16); }
    KERNELCAM_HOST_DEVICE static int indexOf(int entry) { return 0xFFFF - (entry & 0xFFFF); }
};

// Each function takes a run of the reference's points, for one point of the frame.
template <int Length> struct NeighbourSearch {
    FeatureSet reference;
    FeatureSet frame;
    std::uint8_t* distances;
    int most;
    Neighbours* neighbours;

    KERNELCAM_HOST_DEVICE void findNearest(int run, int point) const
    {
        const int end = point < *frame.count ? lesser((run + 1) * Length, *reference.count) : 0;
        if (run * Length >= end)
            return;
        const Descriptor256 own = frame.descriptors[point];
        // Without this copy, the compiler would read the pointer again after each store of a byte.
        const Descriptor256* others = reference.descriptors;
        std::uint8_t* row = distances + point * most;
        int best = 0;
        for (int i = run * Length; i < end; ++i) {
            const int distance = hammingDistance(own, others[i]);
            row[i] = static_cast<std::uint8_t>(lesser(distance, 255));
            best = greater(best, Neighbours::entryOf(distance, i));
        }
        sharedMax(neighbours[point].nearest, best);
    }

    KERNELCAM_HOST_DEVICE void findRival(int run, int point) const
    {
        const int end = point < *frame.count ? lesser((run + 1) * Length, *reference.count) : 0;
        if (run * Length >= end)
            return;
        const Feature nearest = reference.features[Neighbours::indexOf(neighbours[point].nearest)];
        const std::uint8_t* row = distances + point * most;
        int least = 255;
        for (int i = run * Length; i < end; ++i) {
            if (row[i] >= least)
                continue;
            const Vector other = reference.features[i].at;
            if (fabsf(other.x - nearest.at.x) + fabsf(other.y - nearest.at.y) > 5 * nearest.scale)
                least = row[i];
        }
        sharedMax(neighbours[point].rival, Neighbours::entryOf(least, 0));
    }
};

// A match is a point of the frame, with the reference's point that is most like it.
struct Match {
    Feature from; // This point is measured from the reference's middle, in units of half its longer side.
    Feature to;
    bool isPlausible;
    bool isInlier;
};

// Each match that passes the ratio test gets a key. The more clearly it passes, the greater the key.
struct RatioTest {
    FeatureSet reference;
    FeatureSet frame;
    const Neighbours* neighbours;
    Size referenceSize;
    int percent;
    Match* matches;
    std::uint32_t* keys;

    KERNELCAM_HOST_DEVICE void operator()(int point, int /*y*/) const
    {
        constexpr int furthest = 80; // Unrelated descriptors differ in about 128 bits.
        const int distance = Neighbours::distanceOf(neighbours[point].nearest);
        const int rival = Neighbours::distanceOf(neighbours[point].rival);
        keys[point] = distance <= furthest && 100 * distance < percent * rival
                          ? 1 + 4096 * (rival - distance) / rival
                          : 0;
        matches[point] = {};
        if (distance > furthest)
            return;
        Feature from = reference.features[Neighbours::indexOf(neighbours[point].nearest)];
        const float unit = 2.0F / static_cast<float>(greater(referenceSize.width, referenceSize.height));
        from.at = {(from.at.x - static_cast<float>(referenceSize.width - 1) / 2) * unit,
                   (from.at.y - static_cast<float>(referenceSize.height - 1) / 2) * unit};
        from.scale *= unit;
        matches[point] = {from, frame.features[point], true, false};
    }
};

} // namespace kernelcam
