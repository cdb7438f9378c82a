#pragma once

#include "filters/motion/mixture.h"

namespace kernelcam {

template <int Fields> struct MixtureBackground {
    Mixtures<Fields> state;
    float share;

    KERNELCAM_HOST_DEVICE Colour operator()(int x, int y) const { return state.background(x, y, share); }
};

KERNELCAM_HOST_DEVICE int contrast(Colour one, Colour other)
{
    return abs(one.b - other.b) + abs(one.g - other.g) + abs(one.r - other.r);
}

// Clears the blobs that are not things. A thing has an outline in the frame; the gap that it leaves
// behind has one in the background; and a change of light covers most of the picture.
template <typename Runner, typename Background>
void keepOnlyThings(const Runner& runner, Components parts, Plane source, Background background,
                    const int* moving)
{
    const BitMask mask = parts.mask;
    runner.forEach(mask.grid(), [=] KERNELCAM_SHARED(int column, int y) {
        const auto outlineAt = [&](int x, int outwards) {
            constexpr int blur = 2;
            const int last = mask.size.width - 1;
            if (x + outwards < 0 || x + outwards > last || mask.test(x + outwards, y))
                return 0;
            const int inner = clamped(x - blur * outwards, 0, last);
            const int outer = clamped(x + blur * outwards, 0, last);
            const Colour* row = source.rowOf<Colour>(y);
            return contrast(row[inner], row[outer]) - contrast(background(inner, y), background(outer, y));
        };
        parts.forEachRun(column, y, [&](int node, Word run) {
            const int left = column * wordBits + bitCount(lowestBit(run) - 1);
            if (const int outline = outlineAt(left, -1) + outlineAt(left + bitCount(run) - 1, 1))
                sharedAdd(parts.marks[parts.rootOf(node)], outline);
        });
    });
    flipComponents(runner, parts, [=] KERNELCAM_SHARED(int root) {
        return parts.marks[root] <= 0 || *moving > mask.size.width * mask.size.height / 3 * 2;
    });
}

// `Method` is Mog or Mog2.
template <typename Runner, typename Method> class MixtureModel final : public Model<Runner> {
public:
    explicit MixtureModel(Size size) : state_{PixelIndex(size)} {}

    void takeMemory(Shelf& shelf) override
    {
        state_.values = shelf.take<float>(mostGaussians * Method::fields);
        state_.counts = shelf.take<std::uint8_t>();
    }

    std::int64_t trainingFrames(const Settings& settings) const override
    {
        return hasFixedRate(settings) ? 0 : Method::settlingFrames(settings);
    }

    void classify(const Runner& runner, const Sight& sight, const Target& levels) override
    {
        const bool startsAgain = sight.learnt == 0 || sight.rate(0) >= 1;
        const double scheduled = Method::scheduledRate(sight.settings, startsAgain ? 1 : sight.learnt + 1);
        const float rate = startsAgain ? static_cast<float>(scheduled) : sight.rate(scheduled);
        if (startsAgain)
            runner.clear(state_.counts, state_.pixels.count);
        if (startsAgain || (sight.teaches && !isPatient(sight.settings)))
            held_ = {};
        const LearningRates rates{rate, rate / sight.settings.real(motionPatience), held_};
        paintFromColours(runner, sight.size, sight.source, levels,
                         Method::from(sight.settings, state_, rates));
    }

    void review(const Runner& runner, const Sight& sight, MaskEditor<Runner>& editor,
                const int* moving) override
    {
        // The first masks are mostly noise, which patience would keep.
        constexpr int firstTrustedFrame = 30;
        if (!sight.teaches || !isPatient(sight.settings) || sight.learnt < firstTrustedFrame)
            return;
        keepOnlyThings(runner, editor.label(runner, false), sight.source, Background{state_, 0}, moving);
        const BitMask things = editor.mask();
        const BitMask held = held_ = BitMask::in(heldWords_, sight.size);
        runner.forEach(held.grid(), [=] KERNELCAM_SHARED(int column, int y) {
            held.at(column, y) = things.at(column, y);
        });
    }

    void paintBackground(const Runner& runner, const Sight& sight, const Target& target) override
    {
        runner.paint(sight.size, target,
                     Background{state_, Method::from(sight.settings, state_, {}).backgroundShare});
    }

private:
    using Background = MixtureBackground<Method::fields>;

    Mixtures<Method::fields> state_;
    typename Runner::Buffer heldWords_;
    BitMask held_;
};

} // namespace kernelcam
