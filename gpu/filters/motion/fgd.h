#pragma once

#include "filters/motion/fgd_table.h"

#include <cmath>

// This is Li, Huang, Gu and Tian's Bayes decision (2003). A pixel that has changed is looked up in a table of
// its colours, or in a table of its changes of colour, such as a waving tree makes.
namespace kernelcam {

// Compares three channels with the previous frame, and then three with the background.
struct FgdChanges {
    static constexpr int count = 6;
    using Differences = std::array<int, count>;

    std::array<LevelCounts, count> histograms;
    Differences thresholds;
    int moving;
};

struct FgdState {
    static constexpr int movingBit = 128;
    static constexpr int sincePreviousBit = 2;
    static constexpr int sinceBackgroundBit = 4;

    PixelIndex pixels;
    ColourTable colours{pixels.count};
    ChangeTable changes{pixels.count};
    std::uint32_t* reference = nullptr;
    std::uint32_t* previous = nullptr;
    std::uint32_t* beforeRepeat = nullptr; // A frame that is only repeated is compared with this.
    Plane source{};
    FgdRules rules{};

    KERNELCAM_HOST_DEVICE std::uint32_t colourAt(int x, int y) const
    {
        const Colour colour = source.rowOf<Colour>(y)[x];
        return colour.b | colour.g << 8 | colour.r << 16;
    }

    KERNELCAM_HOST_DEVICE std::uint64_t changeAt(int x, int y) const
    {
        return std::uint64_t{colourAt(x, y)} << 24 | previous[pixels.of(x, y)];
    }

    KERNELCAM_HOST_DEVICE FgdChanges::Differences differencesAt(int x, int y) const
    {
        const std::uint32_t colour = colourAt(x, y);
        FgdChanges::Differences differences{};
        KERNELCAM_UNROLL
        for (int i = 0; i < FgdChanges::count; ++i) {
            const std::uint32_t other = (i < 3 ? previous : reference)[pixels.of(x, y)];
            differences[i] = abs(static_cast<int>(colour >> (i % 3 * 8) & 255) -
                                 static_cast<int>(other >> (i % 3 * 8) & 255));
        }
        return differences;
    }

    KERNELCAM_HOST_DEVICE std::uint8_t classify(int x, int y, const FgdChanges::Differences& thresholds) const
    {
        const FgdChanges::Differences differences = differencesAt(x, y);
        int bits = 0;
        KERNELCAM_UNROLL
        for (int i = 0; i < FgdChanges::count; ++i)
            bits |= differences[i] <= greater(thresholds[i], 10)
                        ? 0
                        : (i < 3 ? sincePreviousBit : sinceBackgroundBit);
        const std::size_t pixel = pixels.of(x, y);
        const bool moves = (bits & sincePreviousBit) != 0
                               ? changes.saysForeground(pixel, changeAt(x, y), rules, true)
                               : bits != 0 && colours.saysForeground(pixel, colourAt(x, y), rules, false);
        return static_cast<std::uint8_t>(bits | (moves ? movingBit : 0));
    }

    KERNELCAM_HOST_DEVICE void learn(int x, int y, int bits, bool isBackground, float referenceRate) const
    {
        const std::size_t pixel = pixels.of(x, y);
        const std::uint32_t colour = colourAt(x, y);
        if ((bits & sincePreviousBit) != 0 || !changes.heads[pixel].trained)
            changes.learn(pixel, changeAt(x, y), isBackground, rules);
        if ((bits & sincePreviousBit) == 0)
            colours.learn(pixel, colour, isBackground, rules);
        if (!isBackground)
            return;
        std::uint32_t blended = 0;
        for (int shift = 0; shift < 24; shift += 8) {
            blended |= roundToByte((1 - referenceRate) * static_cast<float>(reference[pixel] >> shift & 255) +
                                   referenceRate * static_cast<float>(colour >> shift & 255))
                       << shift;
        }
        reference[pixel] = (bits & (sincePreviousBit | sinceBackgroundBit)) != 0 ? colour : blended;
    }
};

// Returns the deviation of the differences from `least` up, rounded down.
KERNELCAM_HOST_DEVICE int deviationFrom(const LevelCounts& histogram, int least)
{
    std::int64_t count = 0;
    std::int64_t sum = 0;
    std::int64_t squares = 0;
    KERNELCAM_UNROLL
    for (int level = 0; level < levelCount; ++level) {
        const std::int64_t pixels = level >= least ? histogram[level] : 0;
        count += pixels;
        sum += pixels * level;
        squares += pixels * (level * level);
    }
    const auto mean = [&](std::int64_t total) {
        return static_cast<double>(total) / static_cast<double>(greater<std::int64_t>(count, 1));
    };
    return static_cast<int>(sqrt(greater(mean(squares) - mean(sum) * mean(sum), 0.0)));
}

template <PassRunner Runner> class FgdModel final : public Model<Runner> {
public:
    explicit FgdModel(Size size) : state_{PixelIndex(size)} {}

    std::unique_ptr<Model<Runner>> copy() const override { return std::make_unique<FgdModel>(*this); }

    void takeMemory(Arena& arena) override
    {
        state_.colours.takeMemory(arena);
        state_.changes.takeMemory(arena);
        for (std::uint32_t** image : {&state_.reference, &state_.previous, &state_.beforeRepeat})
            *image = arena.take<std::uint32_t>();
        changes_ = arena.takeBytes<FgdChanges>(sizeof(FgdChanges));
    }

    std::int64_t trainingFrames(const Settings& settings) const override
    {
        return 1 + std::llround(std::ceil(std::log(1 - settings.number(fgdThreshold)) /
                                          std::log(1 - settings.number(fgdTrainingRate))));
    }

    void classify(const Runner& runner, const ModelFrame& frame, const Target& levels) override
    {
        const FgdState state = stateFor(frame);
        if (frame.learnt == 0) {
            runner.clear(state.colours.heads, state.pixels.count * sizeof(ColourTable::Head));
            runner.clear(state.changes.heads, state.pixels.count * sizeof(ChangeTable::Head));
            for (std::uint32_t* image : {state.reference, state.previous, state.beforeRepeat})
                keepFrame(runner, frame, image);
        }
        FgdChanges* changes = changes_;
        runner.clear(changes, sizeof(FgdChanges));
        runner.countLevels(frame.size, changes->histograms.data(),
                           [=] KERNELCAM_SHARED(int x, int y) { return state.differencesAt(x, y); });
        runner.forEach({levelCount - 1, FgdChanges::count}, [=] KERNELCAM_SHARED(int least, int i) {
            sharedMax(changes->thresholds[i], deviationFrom(changes->histograms[i], least));
        });
        runner.paint(frame.size, levels, [=] KERNELCAM_SHARED(int x, int y) {
            return state.classify(x, y, changes->thresholds);
        });
    }

    bool refines() const override { return true; }

    void refine(const Runner& runner, const ModelFrame& frame, Plane levels,
                MaskEditor<Runner>& editor) override
    {
        const Settings& settings = frame.settings;
        int* moving = &changes_->moving;
        countBits(runner, editor.mask(), moving);
        editor.open(runner, settings.whole(fgdMorphology));
        editor.close(runner, settings.whole(fgdMorphology));
        editor.clearBorder(runner);
        editor.dropSmallerThan(runner, settings.whole(fgdArea), BlobMeasure::Box);
        if (settings.isOn(fgdHoles))
            editor.fillHoles(runner);
        if (!frame.teaches || frame.learnt == 0)
            return;

        const FgdState state = stateFor(frame);
        const BitMask mask = editor.mask();
        const float referenceRate = settings.real(fgdReferenceRate);
        runner.forEach(frame.size, [=] KERNELCAM_SHARED(int x, int y) {
            const std::size_t pixel = state.pixels.of(x, y);
            state.beforeRepeat[pixel] = state.colourAt(x, y);
            if (state.rules.rate == 0)
                return;
            if (2 * *moving > mask.size.width * mask.size.height)
                state.colours.heads[pixel].trained = state.changes.heads[pixel].trained = true;
            state.learn(x, y, levels.row(y)[x], !mask.test(x, y), referenceRate);
        });
        std::swap(state_.previous, state_.beforeRepeat);
    }

    void leadIn(const Runner& runner, const ModelFrame& frame) override
    {
        keepFrame(runner, frame, state_.beforeRepeat);
    }

    void paintBackground(const Runner& runner, const ModelFrame& frame, const Target& target) override
    {
        const FgdState state = state_;
        runner.paint(frame.size, target, [=] KERNELCAM_SHARED(int x, int y) {
            const std::uint32_t colour = state.reference[state.pixels.of(x, y)];
            return Colour{static_cast<std::uint8_t>(colour), static_cast<std::uint8_t>(colour >> 8),
                          static_cast<std::uint8_t>(colour >> 16)};
        });
    }

    void keepFrame(const Runner& runner, const ModelFrame& frame, std::uint32_t* image) const
    {
        const FgdState state = stateFor(frame);
        runner.forEach(frame.size, [=] KERNELCAM_SHARED(int x, int y) {
            image[state.pixels.of(x, y)] = state.colourAt(x, y);
        });
    }

private:
    FgdState stateFor(const ModelFrame& frame) const
    {
        constexpr float usualRate = 0.005F;
        const Settings& settings = frame.settings;
        const auto chosen = static_cast<float>(settings.unlessAutomatic(motionRate).value_or(usualRate));
        FgdState state = state_;
        state.source = frame.source;
        state.rules = {chosen, settings.real(fgdTrainingRate), settings.real(fgdThreshold),
                       chosen > 0 ? lesser(chosen, 0.5F) : usualRate};
        state.colours.tolerance = static_cast<int>(std::lrint(2 * settings.number(fgdTolerance)));
        state.changes.tolerance = static_cast<int>(std::lrint(4 * settings.number(fgdTolerance)));
        if (!frame.teaches)
            state.previous = state.beforeRepeat;
        return state;
    }

    FgdState state_;
    FgdChanges* changes_ = nullptr;
};

} // namespace kernelcam
