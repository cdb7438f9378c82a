#pragma once

#include "filters/motion/model.h"

#include <cmath>
#include <numeric>

namespace kernelcam {

// Holds sums over a sparse grid of samples, which say how a frame differs from the learnt background.
struct FrameLikeness {
    static constexpr int cellsAcross = 4;

    std::array<int, cellsAcross * cellsAcross> mismatch; // There is one for each part of the picture.
    int samples;
    int changed;
    int brighter;
    int darker;
    std::array<int, 2> brightness; // In each pair, the frame's comes first.
    std::array<int, 2> colourfulness;
    std::array<int, 2> pattern; // These are the squared gradients at the samples that have changed.
    int sharedPattern;

    int totalMismatch() const { return std::accumulate(mismatch.begin(), mismatch.end(), 0); }

    // New light leaves the scene's pattern where it was, and a thing in front of the scene does not.
    bool isOnlyLight(std::int64_t framesLearnt) const
    {
        const auto isFlat = [this](int which) { return pattern.at(which) < 30 * changed; };
        const bool wasBlank = isFlat(1) && (brightness[1] < 24 * samples || framesLearnt < 5);
        const bool isWide =
            4 * changed > samples || (10 * greater(brighter, darker) > 6 * samples && 50 * changed > samples);
        return (isWide && sharedPattern > 0.6 * std::sqrt(1.0 * pattern[0] * pattern[1])) ||
               (wasBlank && 2 * changed > samples) || (isFlat(0) && isFlat(1) && 20 * changed > 19 * samples);
    }
};

// Compares samples of the background with the frame's pixels a shift away from them.
struct SampledPair {
    static constexpr int columns = 64;
    static constexpr int rows = 48;

    Plane frame;
    Plane background;
    Size size;

    // The samples are scattered a little, so that they do not all miss a regular pattern's edges.
    KERNELCAM_HOST_DEVICE Point placeOf(int column, int row) const
    {
        return {(8 * column + row * 3 % 8) * size.width / (8 * columns),
                (8 * row + column * 5 % 8) * size.height / (8 * rows)};
    }
    KERNELCAM_HOST_DEVICE Colour colourOf(Plane plane, int x, int y) const
    {
        return plane.rowOf<Colour>(clamped(y, 0, size.height - 1))[clamped(x, 0, size.width - 1)];
    }
    KERNELCAM_HOST_DEVICE static int levelOf(Colour colour)
    {
        return (colour.b + 2 * colour.g + colour.r) / 4;
    }

    // Noise counts for nothing, and a thing in front of the scene for no more than an edge that has moved.
    KERNELCAM_HOST_DEVICE int mismatchAt(Point at, Point shift) const
    {
        return clamped(
            abs(colourOf(frame, at.x + shift.x, at.y + shift.y).g - colourOf(background, at.x, at.y).g) - 6,
            0, 24);
    }

    KERNELCAM_HOST_DEVICE void add(FrameLikeness& sums, int& mismatch, Point at, Point shift) const
    {
        const Colour now = colourOf(frame, at.x + shift.x, at.y + shift.y);
        const Colour was = colourOf(background, at.x, at.y);
        const int rise = levelOf(now) - levelOf(was);
        mismatch += mismatchAt(at, shift);
        ++sums.samples;
        sums.brighter += rise > 4 ? 1 : 0;
        sums.darker += rise < -4 ? 1 : 0;
        for (int which = 0; which < 2; ++which) {
            const Colour colour = which == 0 ? now : was;
            sums.brightness[which] += levelOf(colour);
            sums.colourfulness[which] += abs(colour.r - colour.g) + abs(colour.b - colour.g);
        }
        if (greater(abs(now.g - was.g), greater(abs(now.r - was.r), abs(now.b - was.b))) <= 12)
            return;
        ++sums.changed;
        const int reach = 3 + size.width / 400;
        for (int axis = 0; axis < 2; ++axis) {
            const Point beside{at.x + (1 - axis) * reach, at.y + axis * reach};
            const int seen = levelOf(colourOf(frame, beside.x + shift.x, beside.y + shift.y)) - levelOf(now);
            const int learnt = levelOf(colourOf(background, beside.x, beside.y)) - levelOf(was);
            sums.pattern[0] += seen * seen;
            sums.pattern[1] += learnt * learnt;
            sums.sharedPattern += seen * learnt;
        }
    }
};

// Keeps a model from taking a shaken camera or a jump in exposure for motion. A frame that shows neither is
// left as it is.
template <PassRunner Runner> class Steadier {
public:
    struct Verdict {
        Point shift{}; // The frame shows each part of the background this far from its place.
        bool isLightNew = false;
        float gain = 1;
        float colourGain = 1;
    };

    void forget() { *this = {}; }
    bool hasBackground() const { return static_cast<bool>(background_); }
    Plane backgroundPlane(Size size) { return background_ = backgroundMemory_.plane(size, PixelFormat::Bgr); }

    // It waits for the GPU, because the answer decides what is launched next.
    Verdict judge(const Runner& runner, const ModelFrame& frame)
    {
        const SampledPair pair{frame.source, background_, frame.size};
        Point shift = shift_;
        FrameLikeness likeness = compare(runner, pair, shift);

        // A thing that moves makes only a few parts of the picture differ, and a camera that moves makes
        // many.
        constexpr int manyParts = 6;
        const auto isDisturbed = [](int mismatch) { return mismatch > 20; };
        if (std::ranges::count_if(likeness.mismatch, isDisturbed) >= manyParts &&
            4 * likeness.totalMismatch() > 5 * usualMismatch_) {
            const Point found = search(runner, pair);
            const FrameLikeness there = compare(runner, pair, found);
            int mended = 0;
            for (std::size_t part = 0; part < there.mismatch.size(); ++part)
                mended +=
                    isDisturbed(likeness.mismatch[part]) && 2 * there.mismatch[part] < likeness.mismatch[part]
                        ? 1
                        : 0;
            if (mended >= manyParts) {
                shift = found;
                likeness = there;
            }
        }
        const bool isLightNew = likeness.isOnlyLight(frame.learnt);
        if (frame.teaches) {
            shift_ = shift;
            usualMismatch_ = isLightNew
                                 ? 0
                                 : lesser(likeness.totalMismatch(),
                                          usualMismatch_ + (likeness.totalMismatch() - usualMismatch_) / 8);
        }
        const auto ratio = [](const std::array<int, 2>& sums) {
            return static_cast<float>(sums[0]) / static_cast<float>(greater(sums[1], 1));
        };
        return {shift, isLightNew, ratio(likeness.brightness), ratio(likeness.colourfulness)};
    }

    // Returns the frame moved back to where the background is. What it no longer shows is taken from the
    // background.
    Plane aligned(const Runner& runner, const ModelFrame& frame, Point shift)
    {
        const SampledPair pair{frame.source, background_, frame.size};
        const Plane result = aligned_.plane(frame.size, PixelFormat::Bgr);
        runner.paint(frame.size, {result}, [=] KERNELCAM_SHARED(int x, int y) {
            const Point at{x + shift.x, y + shift.y};
            const bool isShown = at.x >= 0 && at.y >= 0 && at.x < pair.size.width && at.y < pair.size.height;
            return isShown ? pair.frame.rowOf<Colour>(at.y)[at.x] : pair.background.rowOf<Colour>(y)[x];
        });
        return result;
    }

    // Returns the empty scene in its new light. That is the frame, except near the last frame's things, where
    // it is estimated.
    Plane relit(const Runner& runner, const ModelFrame& frame, const Verdict& verdict, BitMask things)
    {
        const SampledPair pair{frame.source, background_, frame.size};
        const Plane result = relit_.plane(frame.size, PixelFormat::Bgr);
        runner.paint(frame.size, {result}, [=] KERNELCAM_SHARED(int x, int y) {
            const int reach = 4 + pair.size.width / 100;
            bool isNear = false;
            for (int i = 0; i < 9 && things.words != nullptr; ++i)
                isNear = isNear || things.test(clamped(x + (i % 3 - 1) * reach, 0, pair.size.width - 1),
                                               clamped(y + (i / 3 - 1) * reach, 0, pair.size.height - 1));
            const Colour was = pair.background.rowOf<Colour>(y)[x];
            const auto level = static_cast<float>(SampledPair::levelOf(was));
            const auto lit = [&](std::uint8_t channel) {
                return roundToByte(verdict.gain * level +
                                   verdict.colourGain * (static_cast<float>(channel) - level));
            };
            return isNear ? Colour{lit(was.b), lit(was.g), lit(was.r)} : pair.frame.rowOf<Colour>(y)[x];
        });
        return result;
    }

    // Moves a mask from the background's places to the frame's.
    static void moveToFrame(const Runner& runner, Plane mask, Size size, Point shift, const Target& target)
    {
        runner.paint(size, target, [=] KERNELCAM_SHARED(int x, int y) {
            const Point at{x - shift.x, y - shift.y};
            return at.x >= 0 && at.y >= 0 && at.x < size.width && at.y < size.height ? mask.row(at.y)[at.x]
                                                                                     : std::uint8_t{0};
        });
    }

    FrameLikeness compare(const Runner& runner, const SampledPair& pair, Point shift)
    {
        sums_.resize(sizeof(Costs));
        auto* sums = sums_.template as<FrameLikeness>();
        runner.clear(sums, sizeof(FrameLikeness));
        runner.forEach({FrameLikeness::cellsAcross, SampledPair::rows},
                       [=] KERNELCAM_SHARED(int part, int row) {
                           constexpr int length = SampledPair::columns / FrameLikeness::cellsAcross;
                           FrameLikeness own{};
                           int mismatch = 0;
                           for (int column = part * length; column < (part + 1) * length; ++column)
                               pair.add(own, mismatch, pair.placeOf(column, row), shift);
                           sharedAdd(sums->mismatch[row * FrameLikeness::cellsAcross / SampledPair::rows *
                                                        FrameLikeness::cellsAcross +
                                                    part],
                                     mismatch);
                           sharedAdd(sums->samples, own.samples);
                           sharedAdd(sums->changed, own.changed);
                           sharedAdd(sums->brighter, own.brighter);
                           sharedAdd(sums->darker, own.darker);
                           sharedAdd(sums->sharedPattern, own.sharedPattern);
                           for (int which = 0; which < 2; ++which) {
                               sharedAdd(sums->brightness[which], own.brightness[which]);
                               sharedAdd(sums->colourfulness[which], own.colourfulness[which]);
                               sharedAdd(sums->pattern[which], own.pattern[which]);
                           }
                       });
        return runner.read(sums);
    }

    // Returns the best shift of up to a twentieth of the picture's width. It tries a coarse grid of shifts,
    // and then a fine one.
    Point search(const Runner& runner, const SampledPair& pair)
    {
        const int coarse = clamped(divideRoundingUp(pair.size.width / 20, widestSearch), 1, widestSearch);
        const Point rough = bestAround(runner, pair, {0, 0}, coarse, widestSearch);
        return coarse > 1 ? bestAround(runner, pair, rough, 1, coarse) : rough;
    }

    Point bestAround(const Runner& runner, const SampledPair& pair, Point centre, int stride, int reach)
    {
        const int side = 2 * reach + 1;
        auto* costs = sums_.template as<Costs>();
        runner.clear(costs, sizeof(Costs));
        runner.forEach({side * side, SampledPair::rows}, [=] KERNELCAM_SHARED(int tried, int row) {
            const Point shift{centre.x + (tried % side - reach) * stride,
                              centre.y + (tried / side - reach) * stride};
            int cost = 0;
            for (int column = row % 2; column < SampledPair::columns; column += stride > 1 ? 2 : 1)
                cost += pair.mismatchAt(pair.placeOf(column, row), shift);
            sharedAdd((*costs)[tried], cost);
        });
        const Costs found = runner.read(costs);
        const auto best =
            static_cast<int>(std::min_element(found.begin(), found.begin() + side * side) - found.begin());
        return {centre.x + (best % side - reach) * stride, centre.y + (best / side - reach) * stride};
    }

private:
    static constexpr int widestSearch = 10;
    using Costs = std::array<int, (2 * widestSearch + 1) * (2 * widestSearch + 1)>;

    typename Runner::Buffer backgroundMemory_;
    typename Runner::Buffer aligned_;
    typename Runner::Buffer relit_;
    typename Runner::Buffer sums_;
    Plane background_{};
    Point shift_{};
    int usualMismatch_ = 0;
};

} // namespace kernelcam
