#pragma once

#include "filters/features/homography.h"

namespace kernelcam {

// Says where the reference is. It is cleared for each frame.
struct Finding {
    Homography homography;
    int bestGuess; // This packs the guess's score above its number.
    int inliers;
    // The reference is cut into 8x8 parts, and each part that has an inlier sets a bit here.
    std::array<unsigned, 2> covered;
    int isFound;
    std::array<Vector, 4> corners;
};

// This is one guess of RANSAC, and is the same on every engine. The early guesses are drawn from the clearest
// matches, as in PROSAC (Chum and Matas, 2005).
struct Guess {
    static constexpr int count = 1024;
    static constexpr int mostMatches = 192;

    const Match* matches;
    Ranked ranked;
    Vector halfSize;
    Homography* guesses;
    Finding* finding;

    KERNELCAM_HOST_DEVICE void operator()(int column, int row) const
    {
        const int number = row * 32 + column;
        const int total = *ranked.count;
        std::array<Vector, 4> from{};
        std::array<Vector, 4> to{};
        if (total < 4 || !draw(number, lesser(total, 10 + number * total / count), from, to))
            return;
        const Homography guess = Homography::fromBasisTo(to).after(Homography::fromBasisTo(from).inverse());
        if (!guess.isPossible(halfSize))
            return;
        float score = 0;
        for (int i = 0; i < total; ++i)
            score += guess.fitOf(matches[ranked.indices[i]], 3);
        guesses[number] = guess;
        sharedMax(finding->bestGuess, static_cast<int>(64 * score) * count + number);
    }

    // All four matches must be turned and sized much alike, as true matches are. That rules out most hopeless
    // guesses cheaply.
    KERNELCAM_HOST_DEVICE bool draw(int number, int among, std::array<Vector, 4>& from,
                                    std::array<Vector, 4>& to) const
    {
        std::uint32_t random = (number + 1) * 0x9E3779B9U;
        Vector firstTurn{};
        float firstGrowth = 0;
        int drawn = 0;
        for (int attempt = 0; attempt < 40 && drawn < 4; ++attempt) {
            random = (random ^ random >> 15) * 0x2C1B3C6DU + 1;
            const Match& match = matches[ranked.indices[(random >> 16) * among >> 16]];
            const Vector one = match.from.heading;
            const Vector other = match.to.heading;
            const Vector turn{one.x * other.x + one.y * other.y, one.x * other.y - one.y * other.x};
            const float growth = match.to.scale / match.from.scale;
            if (drawn == 0) {
                firstTurn = turn;
                firstGrowth = growth;
            }
            bool suits = turn.x * firstTurn.x + turn.y * firstTurn.y > 0.75F && growth < 1.7F * firstGrowth &&
                         firstGrowth < 1.7F * growth;
            for (int i = 0; i < drawn; ++i)
                suits =
                    suits && fabsf(from[i].x - match.from.at.x) + fabsf(from[i].y - match.from.at.y) > 0.08F;
            from[drawn] = match.from.at;
            to[drawn] = match.to.at;
            drawn += suits ? 1 : 0;
        }
        return drawn == 4;
    }
};

// Takes one Gauss-Newton step towards the homography that fits its inliers best, with Tukey's weights. The
// step is a small homography of the reference itself, which keeps the equations well conditioned in floats.
struct Refinement {
    static constexpr int unknowns = 8;
    static constexpr int sumCount = unknowns * (unknowns + 3) / 2;
    static constexpr int parts = 64;
    // Holds each row of the normal equations from its diagonal on, with its right-hand side.
    using Sums = std::array<float, sumCount>;

    const Match* matches;
    int matchCount;
    const Homography* guess; // It is null after the first step.
    float tolerance;
    Sums* sums; // There is one for each part of the matches, and then one for their total.
    Finding* finding;

    KERNELCAM_HOST_DEVICE Homography start() const
    {
        return guess != nullptr ? guess[finding->bestGuess % Guess::count] : finding->homography;
    }

    KERNELCAM_HOST_DEVICE void sumPart(int part) const
    {
        if (finding->bestGuess == 0)
            return;
        const Homography homography = start();
        Sums own{};
        for (int i = part; i < matchCount; i += parts) {
            const Match& match = matches[i];
            if (const float fit = match.isPlausible ? homography.fitOf(match, tolerance) : 0; fit > 0)
                add(own, homography.map(match.from.at), match, fit * fit / (match.to.scale * match.to.scale));
        }
        sums[part] = own;
    }

    KERNELCAM_HOST_DEVICE static void add(Sums& own, const Homography::Mapped& mapped, const Match& match,
                                          float weight)
    {
        const auto [x, y] = match.from.at;
        KERNELCAM_UNROLL
        for (int axis = 0; axis < 2; ++axis) {
            const float a = axis == 0 ? mapped.right.x : mapped.right.y;
            const float b = axis == 0 ? mapped.down.x : mapped.down.y;
            const float row[unknowns + 1] = {a * x,
                                             a * y,
                                             a,
                                             b * x,
                                             b * y,
                                             b,
                                             -(a * x + b * y) * x,
                                             -(a * x + b * y) * y,
                                             axis == 0 ? match.to.at.x - mapped.at.x
                                                       : match.to.at.y - mapped.at.y};
            KERNELCAM_UNROLL
            for (int i = 0; i < unknowns; ++i) {
                KERNELCAM_UNROLL
                for (int j = i; j <= unknowns; ++j)
                    own[placeOf(i, j)] += weight * row[i] * row[j];
            }
        }
    }

    KERNELCAM_HOST_DEVICE static constexpr int placeOf(int row, int column)
    {
        return row * (2 * unknowns + 1 - row) / 2 + column;
    }

    KERNELCAM_HOST_DEVICE void sumParts(int entry) const
    {
        float total = 0;
        for (int part = 0; part < parts && finding->bestGuess != 0; ++part)
            total += sums[part][entry];
        sums[parts][entry] = total;
    }

    KERNELCAM_HOST_DEVICE void solve() const
    {
        if (finding->bestGuess == 0)
            return;
        Sums all = sums[parts];
        const float damping = 1e-5F * all[placeOf(2, 2)] + 1e-9F;
        KERNELCAM_UNROLL
        for (int i = 0; i < unknowns; ++i) {
            all[placeOf(i, i)] += damping;
            KERNELCAM_UNROLL
            for (int j = i + 1; j < unknowns; ++j) {
                const float factor = all[placeOf(i, j)] / all[placeOf(i, i)];
                KERNELCAM_UNROLL
                for (int k = j; k <= unknowns; ++k)
                    all[placeOf(j, k)] -= factor * all[placeOf(i, k)];
            }
        }
        Homography step{};
        KERNELCAM_UNROLL
        for (int i = unknowns - 1; i >= 0; --i) {
            float rest = all[placeOf(i, unknowns)];
            KERNELCAM_UNROLL
            for (int j = i + 1; j < unknowns; ++j)
                rest -= all[placeOf(i, j)] * step.m[j];
            step.m[i] = rest / all[placeOf(i, i)];
        }
        for (const int diagonal : {0, 4, 8})
            step.m[diagonal] += 1;
        finding->homography = start().after(step);
    }
};

struct Verdict {
    Match* matches;
    Vector halfSize;
    int fewestInliers;
    Finding* finding;

    KERNELCAM_HOST_DEVICE void count(int index) const
    {
        Match& match = matches[index];
        match.isInlier =
            finding->bestGuess != 0 && match.isPlausible && finding->homography.fitOf(match, 3) > 0;
        if (!match.isInlier)
            return;
        const auto eighth = [](float at, float half) {
            return clamped(static_cast<int>(4 * at / half + 4), 0, 7);
        };
        const int part = 8 * eighth(match.from.at.y, halfSize.y) + eighth(match.from.at.x, halfSize.x);
        sharedAdd(finding->inliers, 1);
        sharedOr(finding->covered[part / 32], 1U << (part % 32));
    }

    // A few corners that were each found on several levels prove nothing, so the inliers must also be spread
    // out.
    KERNELCAM_HOST_DEVICE void decide() const
    {
        const Descriptor256 covered{{finding->covered[0], finding->covered[1]}};
        finding->isFound = finding->inliers >= fewestInliers &&
                                   hammingDistance(covered, {}) >= lesser(fewestInliers, 8) &&
                                   finding->homography.isPossible(halfSize)
                               ? 1
                               : 0;
        for (int i = 0; i < 4 && finding->isFound != 0; ++i)
            finding->corners[i] =
                finding->homography
                    .map({i == 1 || i == 2 ? halfSize.x : -halfSize.x, i < 2 ? -halfSize.y : halfSize.y})
                    .at;
    }
};

} // namespace kernelcam
