#pragma once

#include "filters/motion/cleanup_params.h"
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

// The result is above zero where the background's pattern shows through at two pixels, and is only brighter
// or darker as a whole. Where the pattern is different, or there is only noise, it is usually below zero.
template <typename Background>
KERNELCAM_HOST_DEVICE int likenessOfPattern(Plane source, const Background& background, Point one,
                                            Point other)
{
    const auto sum = [](Colour colour) { return colour.b + colour.g + colour.r; };
    const int seen[] = {sum(source.rowOf<Colour>(one.y)[one.x]), sum(source.rowOf<Colour>(other.y)[other.x])};
    const int learnt[] = {sum(background(one.x, one.y)), sum(background(other.x, other.y))};
    const int step = seen[0] - seen[1];
    const int expected = (learnt[0] - learnt[1]) * (seen[0] + seen[1]) / greater(learnt[0] + learnt[1], 1);

    // The limit keeps a few strong edges from outvoting the rest, and the sum from overflowing.
    constexpr int mostVotes = 24;
    return clamped(abs(step) + abs(expected) - 2 * abs(step - expected), -mostVotes, mostVotes);
}

// Gives a very low mark to each blob that is only a change of light, and zero to the others.
template <PassRunner Runner, typename Background>
void markLight(const Runner& runner, Components parts, Plane source, Background background)
{
    const BitMask mask = parts.mask;
    runner.forEach(mask.grid(), [=] KERNELCAM_SHARED(int column, int y) {
        constexpr int spacing = 4;
        if (y % 2 != 0)
            return;
        parts.forEachRun(column, y, [&](int node, Word run) {
            const int left = column * wordBits + bitCount(lowestBit(run) - 1);
            int votes = 0;
            for (int x = roundUp(left, spacing); x < left + bitCount(run); x += spacing) {
                if (x + spacing < mask.size.width && mask.test(x + spacing, y))
                    votes += likenessOfPattern(source, background, {x, y}, {x + spacing, y});
                if (y + spacing < mask.size.height && mask.test(x, y + spacing))
                    votes += likenessOfPattern(source, background, {x, y}, {x, y + spacing});
            }
            if (votes != 0)
                sharedAdd(parts.marks[parts.rootOf(node)], votes);
        });
    });
    runner.forEach(mask.grid(), [=] KERNELCAM_SHARED(int column, int y) {
        parts.forEachRun(column, y,
                         [&](int node, Word) { parts.marks[node] = parts.marks[node] > 0 ? -(1 << 30) : 0; });
    });
}

// Clears the blobs that are not objects. An object has an outline in the frame. The gap that it leaves behind
// has an outline in the background, and a change of light covers most of the picture.
template <PassRunner Runner, typename Background>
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

// A thing that was in the first frame leaves a ghost, which is in the mask but is no thing. Those pixels
// start again.
template <PassRunner Runner>
void forgetWhere(const Runner& runner, std::uint8_t* modeCounts, PixelIndex pixels, BitMask mask,
                 BitMask things)
{
    runner.forEach(mask.grid(), [=] KERNELCAM_SHARED(int column, int y) {
        for (Word ghost = mask.at(column, y) & ~things.at(column, y); ghost != 0; ghost &= ghost - 1)
            modeCounts[pixels.of(column * wordBits + bitCount(lowestBit(ghost) - 1), y)] = 0;
    });
}

inline bool learnsCarefully(const Settings& settings)
{
    return isSteadied(settings) && isPatient(settings) && !hasFixedRate(settings);
}

template <typename Method>
concept MixtureMethod = PixelMethod<Method> && Method::isMixture &&
                        requires(const Settings& settings, Mixtures<Method::fields> state) {
                            { Method::from(settings, state, LearningRates{}) } -> std::same_as<Method>;
                            { Method::scheduledRate(settings, 1) } -> std::same_as<double>;
                            { Method::settlingFrames(settings) } -> std::same_as<int>;
                            Method::varianceField + Method::varianceFields;
                        };

template <MixtureMethod Method> struct ModesAtPixel {
    Mixtures<Method::fields> state;
    std::size_t pixel;
    ProbedModes* modes;

    KERNELCAM_HOST_DEVICE void operator()(int /*x*/, int /*y*/) const
    {
        modes->count = state.counts[pixel];
        for (int mode = 0; mode < modes->count; ++mode) {
            float* fields = &modes->values[mode * ProbedModes::fields];
            for (int field = 0; field < Method::varianceField; ++field)
                fields[field] = *state.at(pixel, mode, field);
            fields[Method::varianceField] = 0;
            for (int i = 0; i < Method::varianceFields; ++i)
                fields[Method::varianceField] += *state.at(pixel, mode, Method::varianceField + i);
        }
    }
};

template <PassRunner Runner, MixtureMethod Method> class MixtureModel final : public Model<Runner> {
public:
    explicit MixtureModel(Size size) : state_{PixelIndex(size)}, held_{nullptr, size} {}

    std::unique_ptr<Model<Runner>> copy() const override { return std::make_unique<MixtureModel>(*this); }

    void takeMemory(Arena& arena) override
    {
        state_.values = arena.take<float>(mostGaussians * Method::fields);
        state_.counts = arena.take<std::uint8_t>();
        held_.words = arena.takeBytes<Word>(held_.byteCount());
    }

    std::int64_t trainingFrames(const Settings& settings) const override
    {
        return hasFixedRate(settings) ? 0 : Method::settlingFrames(settings);
    }

    void classify(const Runner& runner, const ModelFrame& frame, const Target& levels) override
    {
        const bool startsAgain = frame.learnt == 0 || frame.rate(0) >= 1;
        // At the rates of the very first frames, whatever passed by would stay in the background for long.
        const std::int64_t age =
            greater<std::int64_t>(frame.learnt + 1, learnsCarefully(frame.settings) ? 16 : 1);
        const double scheduled = Method::scheduledRate(frame.settings, startsAgain ? 1 : age);
        const float rate = startsAgain ? static_cast<float>(scheduled) : frame.rate(scheduled);
        if (startsAgain)
            runner.clear(state_.counts, state_.pixels.count);
        if (startsAgain || (frame.teaches && !isPatient(frame.settings)))
            holdsAny_ = false;
        const LearningRates rates{rate, rate / frame.settings.real(motionPatience),
                                  holdsAny_ ? held_ : BitMask{}};
        paintFromColours(runner, frame.size, frame.source, levels,
                         Method::from(frame.settings, state_, rates));
    }

    void review(const Runner& runner, const ModelFrame& frame, MaskEditor<Runner>& editor,
                const int* moving) override
    {
        // The first masks are mostly noise, and slow learning under them would keep that noise.
        const int firstTrustedFrame = learnsCarefully(frame.settings) ? 1 : 30;
        if (!frame.teaches || !isPatient(frame.settings) || frame.learnt < firstTrustedFrame)
            return;
        const bool forgetsGhosts = learnsCarefully(frame.settings) && frame.learnt < 30;
        if (forgetsGhosts)
            runner.copy(held_.words, editor.mask().words, held_.byteCount());
        const Components blobs = editor.label(runner, Measures::Nothing);
        if (frame.settings.isOn(motionLightFades))
            markLight(runner, blobs, frame.source, Background{state_, 0});
        keepOnlyThings(runner, blobs, frame.source, Background{state_, 0}, moving);
        if (forgetsGhosts)
            forgetWhere(runner, state_.counts, state_.pixels, held_, editor.mask());
        runner.copy(held_.words, editor.mask().words, held_.byteCount());
        holdsAny_ = true;
    }

    bool probe(const Runner& runner, Point at, ProbedModes* modes) const override
    {
        runner.forEach({1, 1}, ModesAtPixel<Method>{state_, state_.pixels.of(at.x, at.y), modes});
        return true;
    }

    void paintBackground(const Runner& runner, const ModelFrame& frame, const Target& target) override
    {
        runner.paint(frame.size, target,
                     Background{state_, Method::from(frame.settings, state_, {}).backgroundShare});
    }

private:
    using Background = MixtureBackground<Method::fields>;

    Mixtures<Method::fields> state_;
    BitMask held_; // These are the last frame's objects, under which the model learns slowly.
    bool holdsAny_ = false;
};

} // namespace kernelcam
