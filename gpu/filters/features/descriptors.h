#pragma once

#include "filters/features/corners.h"
#include "filters/features/pattern.h"
#include "filters/features/ranking.h"
#include <cmath>

namespace kernelcam {

struct Feature {
    Vector at;      // This is in the pixels of the full-size picture.
    Vector heading; // This unit vector points to the brighter side.
    float scale;    // One pixel of the point's level is this many pixels wide.
    float response;
};

struct alignas(32) Descriptor256 {
    std::array<std::uint64_t, 4> words;
};

// Refers to the points of one picture, in an engine's memory.
struct FeatureSet {
    const int* count;
    const Feature* features;
    const Descriptor256* descriptors;
};

// Gives the chosen candidates by their ranks.
struct ChosenCorners {
    PyramidLevels pyramid;
    const Candidate* candidates;
    Ranked ranked;

    KERNELCAM_HOST_DEVICE const Candidate& candidate(int rank) const
    {
        return candidates[ranked.indices[rank]];
    }
    KERNELCAM_HOST_DEVICE const PyramidLevel& level(int rank) const
    {
        return pyramid.levels[pyramid.levelOfCell(ranked.indices[rank])];
    }
};

// A point's angle is that of the intensity centroid of a disc, whose rim counts least so that a small shift
// matters little.
struct Orientation {
    ChosenCorners chosen;
    Feature* features;

    KERNELCAM_HOST_DEVICE void operator()(int rank, int /*y*/) const
    {
        if (rank >= *chosen.ranked.count) {
            // Unused entries are cleared, because the whole list is copied to the host before its length is
            // known there.
            features[rank] = {};
            return;
        }
        const Candidate& corner = chosen.candidate(rank);
        const PyramidLevel& level = chosen.level(rank);
        int right = 0;
        int down = 0;
        for (int dy = -15; dy <= 15; ++dy) {
            const std::uint8_t* row = level.grey.row(corner.pixel.y + dy) + corner.pixel.x;
            int sum = 0;
            for (int dx = -16; dx < 16; ++dx) {
                const int weighted = greater(240 - dx * dx - dy * dy, 0) * row[dx];
                sum += weighted;
                right += weighted * dx;
            }
            down += sum * dy;
        }
        const Vector moment{static_cast<float>(right == 0 && down == 0 ? 1 : right),
                            static_cast<float>(down)};
        const float length = sqrtf(moment.x * moment.x + moment.y * moment.y);
        features[rank] = {
            {(corner.exact.x + 0.5F) * level.scale - 0.5F, (corner.exact.y + 0.5F) * level.scale - 0.5F},
            {moment.x / length, moment.y / length},
            level.scale,
            corner.response};
    }
};

using PlaceSums = std::array<std::uint16_t, sampledPlaces.size()>;

// Sums 5x5 pixels at each place of the pattern, which is turned to the point's angle. Nothing else needs
// smoothing.
struct SteeredSample {
    ChosenCorners chosen;
    const Feature* features;
    PlaceSums* sums;
    std::remove_const_t<decltype(sampledPlaces)> places = sampledPlaces;

    static constexpr int length = 8;

    KERNELCAM_HOST_DEVICE void operator()(int run, int rank) const
    {
        if (rank >= *chosen.ranked.count)
            return;
        const Point pixel = chosen.candidate(rank).pixel;
        const Plane grey = chosen.level(rank).grey;
        const Vector turn{features[rank].heading.x / 4, features[rank].heading.y / 4};
        const auto nearest = [](float offset) { return static_cast<int>(offset + 32.5F) - 32; };
        for (int place = run * length; place < (run + 1) * length; ++place) {
            const Vector offset{static_cast<float>(places[place][0]), static_cast<float>(places[place][1])};
            const std::uint8_t* row = grey.row(pixel.y + nearest(offset.x * turn.y + offset.y * turn.x) - 2) +
                                      pixel.x + nearest(offset.x * turn.x - offset.y * turn.y);
            int sum = 0;
            KERNELCAM_UNROLL
            for (int i = 0; i < 5; ++i, row += grey.pitch)
                sum += row[-2] + row[-1] + row[0] + row[1] + row[2];
            sums[rank][place] = static_cast<std::uint16_t>(sum);
        }
    }
};

struct DescriptorWord {
    const int* count;
    const PlaceSums* sums;
    Descriptor256* descriptors;
    std::remove_const_t<decltype(comparedPlaces)> pairs = comparedPlaces;

    KERNELCAM_HOST_DEVICE void operator()(int rank, int word) const
    {
        if (rank >= *count)
            return;
        std::uint64_t bits = 0;
        for (int bit = 64 * word; bit < 64 * (word + 1); ++bit)
            bits = 2 * bits + (sums[rank][pairs[bit][0]] < sums[rank][pairs[bit][1]] ? 1 : 0);
        descriptors[rank].words[word] = bits;
    }
};

} // namespace kernelcam
