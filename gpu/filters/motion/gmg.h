#pragma once

#include "filters/motion/mixture.h"

// These are Godbehere, Matsukawa and Goldberg's histograms (2012). Each pixel lists the colours that it has
// had, most recent first, with a weight for each.
namespace kernelcam {

struct ColourLists {
    struct alignas(8) Entry {
        std::uint32_t code;
        float weight;
    };

    PixelIndex pixels;
    int capacity;
    int levels;
    Entry* entries = nullptr;
    std::uint8_t* counts = nullptr;

    KERNELCAM_HOST_DEVICE Entry& at(std::size_t pixel, int slot) const
    {
        return entries[slot * pixels.count + pixel];
    }

    KERNELCAM_HOST_DEVICE void multiply(std::size_t pixel, float factor) const
    {
        for (int slot = 0; slot < counts[pixel]; ++slot)
            at(pixel, slot).weight *= factor;
    }

    KERNELCAM_HOST_DEVICE void normalise(std::size_t pixel) const
    {
        float total = 0;
        for (int slot = 0; slot < counts[pixel]; ++slot)
            total += at(pixel, slot).weight;
        multiply(pixel, total > 0 ? 1 / total : 0);
    }

    // Returns the colour in the middle of the heaviest entry's bin.
    KERNELCAM_HOST_DEVICE Colour operator()(int x, int y) const
    {
        const std::size_t pixel = pixels.of(x, y);
        Entry best{0, -1};
        for (int slot = 0; slot < counts[pixel]; ++slot)
            best = at(pixel, slot).weight > best.weight ? at(pixel, slot) : best;
        const auto middle = [&](int shift) {
            return roundToByte((static_cast<float>(best.code >> shift & 255) + 0.5F) * 255 /
                               static_cast<float>(levels));
        };
        return {middle(0), middle(8), middle(16)};
    }
};

// All weights fade alike, so the fading is one number for the whole model, and new weight is
// divided by that. A frame then touches only the entries up to the one that it matches.
struct Gmg {
    static constexpr bool isMixture = false;

    ColourLists lists;
    float leastWeight; // A colour needs this weight to be background.
    float added;       // This is 0 when the model does not learn.
    float whole;       // A list's first entry gets this weight.

    KERNELCAM_HOST_DEVICE float levelOf(int x, int y, const Channels<float>& colour) const
    {
        const auto bin = [&](int channel) {
            return static_cast<std::uint32_t>(static_cast<int>(colour[channel]) * lists.levels) / 255;
        };
        const std::uint32_t code = bin(0) | bin(1) << 8 | bin(2) << 16;
        const std::size_t pixel = lists.pixels.of(x, y);
        const int count = lists.counts[pixel];
        int slot = 0;
        while (slot < count && lists.at(pixel, slot).code != code)
            ++slot;
        const float weight = slot < count ? lists.at(pixel, slot).weight : 0;

        if (added > 0 && slot == count && count < lists.capacity) {
            lists.at(pixel, slot) = {code, count == 0 ? whole : added};
            lists.counts[pixel] = static_cast<std::uint8_t>(count + 1);
        } else if (added > 0) {
            for (slot = lesser(slot, count - 1); slot > 0; --slot)
                lists.at(pixel, slot) = lists.at(pixel, slot - 1);
            lists.at(pixel, 0) = {code, weight + added};
        }
        return weight < leastWeight ? 255 : 0;
    }
};

template <PassRunner Runner> class GmgModel final : public Model<Runner> {
public:
    GmgModel(Size size, const Settings& settings)
        : lists_{PixelIndex(size), settings.whole(gmgEntries), settings.whole(gmgLevels)}
    {
    }

    std::unique_ptr<Model<Runner>> copy() const override { return std::make_unique<GmgModel>(*this); }

    void takeMemory(Arena& arena) override
    {
        lists_.entries = arena.take<ColourLists::Entry>(lists_.capacity);
        lists_.counts = arena.take<std::uint8_t>();
    }

    std::int64_t trainingFrames(const Settings& settings) const override
    {
        return settings.whole(gmgTraining);
    }

    void classify(const Runner& runner, const ModelFrame& frame, const Target& levels) override
    {
        const ColourLists lists = lists_;
        if (frame.learnt == 0) {
            runner.clear(lists.counts, lists.pixels.count);
            fading_ = 1;
        }
        const std::int64_t training = trainingFrames(frame.settings);
        if (frame.learnt < training) {
            paintFromColours(runner, frame.size, frame.source, levels,
                             Gmg{lists, 0, frame.teaches ? 1.0F : 0.0F, 1});
            if (frame.teaches && frame.learnt + 1 == training)
                runner.forEach(frame.size, [=] KERNELCAM_SHARED(int x, int y) {
                    lists.normalise(lists.pixels.of(x, y));
                });
            return;
        }

        if (fading_ < 1e-20) { // The weights are rescaled before they outgrow a float.
            const auto factor = static_cast<float>(std::exchange(fading_, 1));
            runner.forEach(frame.size, [=] KERNELCAM_SHARED(int x, int y) {
                lists.multiply(lists.pixels.of(x, y), factor);
            });
        }
        const double least = leastBackgroundWeight(frame.settings) / fading_;
        const double rate = frame.rate(0.025);
        fading_ *= greater(1 - rate, 1e-12);
        paintFromColours(runner, frame.size, frame.source, levels,
                         Gmg{lists, static_cast<float>(least), static_cast<float>(rate / fading_),
                             static_cast<float>(1 / fading_)});
    }

    bool refines() const override { return true; }

    void refine(const Runner& runner, const ModelFrame& frame, Plane /*levels*/,
                MaskEditor<Runner>& editor) override
    {
        editor.median(runner, frame.settings.whole(gmgSmoothing));
    }

    void paintBackground(const Runner& runner, const ModelFrame& frame, const Target& target) override
    {
        runner.paint(frame.size, target, lists_);
    }

private:
    // Solves Bayes' rule for the weight at which the threshold is met.
    static double leastBackgroundWeight(const Settings& settings)
    {
        const double prior = settings.number(gmgPrior);
        const double threshold = settings.number(gmgThreshold);
        const double doubt = (1 - threshold) * (1 - prior);
        return doubt / (prior * threshold + doubt);
    }

    ColourLists lists_;
    double fading_ = 1;
};

} // namespace kernelcam
