#pragma once

#include "core/atomics.h"
#include "core/runner.h"
#include "user_code/launch_plan.h"

namespace kernelcam {

// Holds the least and the greatest of a slot's values, in a form that atomics can compare.
struct ValueRange {
    std::uint32_t leastInverted;
    std::uint32_t greatest;

    KERNELCAM_HOST_DEVICE static std::uint32_t ordered(float value)
    {
        const auto bits = std::bit_cast<std::uint32_t>(value);
        return bits >> 31 != 0 ? ~bits : bits | 1U << 31;
    }
    KERNELCAM_HOST_DEVICE static float plain(std::uint32_t bits)
    {
        return std::bit_cast<float>(bits >> 31 != 0 ? bits & ~(1U << 31) : ~bits);
    }

    KERNELCAM_HOST_DEVICE float low() const { return plain(~leastInverted); }
    KERNELCAM_HOST_DEVICE float high() const { return plain(greatest); }
};

// Draws a short text of digits, each three cells wide and five high, in the middle of a picture.
struct DigitPainter {
    std::array<std::uint16_t, 16> glyphs;
    int count;
    Size size;

    static DigitPainter of(double value, Size size);

    KERNELCAM_HOST_DEVICE std::uint8_t operator()(int x, int y) const
    {
        const int cell = greater(1, lesser(size.width / (4 * count + 3), size.height / 15));
        const int across = x - (size.width - (4 * count - 1) * cell) / 2;
        const int down = y - (size.height - 5 * cell) / 2;
        if (across < 0 || down < 0 || across >= 4 * count * cell || down >= 5 * cell ||
            across / cell % 4 == 3)
            return 0;
        return whiteIf((glyphs[across / cell / 4] >> (14 - 3 * (down / cell) - across / cell % 4) & 1) != 0);
    }
};

template <typename Colours> struct GreyOf {
    Colours colours;

    KERNELCAM_HOST_DEVICE std::uint8_t operator()(int x, int y) const
    {
        const Colour colour = colours(x, y);
        return static_cast<std::uint8_t>(greyOf({colour.b, colour.g, colour.r}));
    }
};

template <typename Levels> struct ColourOf {
    Levels levels;

    KERNELCAM_HOST_DEVICE Colour operator()(int x, int y) const
    {
        const std::uint8_t level = levels(x, y);
        return {level, level, level};
    }
};

// Turns the slots of a user's kernel into views: pictures, bars or a number.
template <PassRunner Runner> class SlotViews {
public:
    // A picture of one channel may be stretched from its least value to its greatest.
    void paint(const Job& job, const Job::Output& output, const LaunchPlan& plan, std::size_t slot,
               const SlotPixels& pixels, bool stretches)
    {
        const Runner runner(job);
        const Size size = output.layout.size();
        const Size own = plan.visibleSizeOf(slot);
        const bool isPicture = plan.reading.slots[slot].isPicture();
        if (isPicture && own != size) {
            paintBlank(job, output); // The code has just changed its size, and the new one has not run yet.
        } else if (isPicture && pixels.isPlain() &&
                   pixels.channels == output.layout.rowBytes(0) / size.width) {
            const Plane plane{pixels.data, pixels.rowStep};
            runner.paint({output.layout.rowBytes(0), size.height}, output.target,
                         [=] KERNELCAM_SHARED(int x, int y) { return plane.row(y)[x]; });
        } else if (isPicture && (!stretches || pixels.channels >= 3)) {
            paintColours(runner, output, [=] KERNELCAM_SHARED(int x, int y) { return pixels.read(x, y); });
        } else if (isPicture) {
            const ValueRange* range = rangeOf(runner, pixels, own);
            paintLevels(runner, output, [=] KERNELCAM_SHARED(int x, int y) {
                return roundToByte(255 * (pixels.valueAt<float>(x, y) - range->low()) /
                                   (range->high() - range->low()));
            });
        } else if (own.width == 1) {
            paintLevels(runner, output, DigitPainter::of(firstValueOf(runner, pixels), size));
        } else {
            paintBars(runner, output, pixels, own.width);
        }
    }

    static void paintValues(const Job& job, const Job::Output& output, Size own, const SlotPixels& pixels)
    {
        const Size size = output.layout.size();
        if (output.layout.format == PixelFormat::Float)
            Runner(job).paint(size, output.target, [=] KERNELCAM_SHARED(int x, int y) {
                return pixels.valueAt<float>(static_cast<int>(std::int64_t{x} * own.width / size.width),
                                             y * own.height / size.height);
            });
        else
            Runner(job).paint(size, output.target, [=] KERNELCAM_SHARED(int x, int y) {
                return pixels.valueAt<std::int32_t>(
                    static_cast<int>(std::int64_t{x} * own.width / size.width), y * own.height / size.height);
            });
    }

    static void paintBlank(const Job& job, const Job::Output& output)
    {
        Runner(job).paint({output.layout.rowBytes(0), output.layout.height}, output.target,
                          [] KERNELCAM_SHARED(int, int) { return std::uint8_t{0}; });
    }

    static double firstValueOf(const Runner& runner, SlotPixels pixels)
    {
        auto copy = runner.read(reinterpret_cast<const std::uint64_t*>(pixels.data));
        pixels.data = reinterpret_cast<std::uint8_t*>(&copy);
        return pixels.valueAt<double>(0, 0);
    }

    // nvcc wants a function that holds a lambda for the GPU to be public.
    template <typename Colours>
    static void paintColours(const Runner& runner, const Job::Output& output, const Colours& colours)
    {
        if (output.layout.format == PixelFormat::Bgr) {
            runner.paint(output.layout.size(), output.target, colours);
            return;
        }
        runner.paint(output.layout.size(), output.target, GreyOf<Colours>{colours});
    }

    template <typename Levels>
    static void paintLevels(const Runner& runner, const Job::Output& output, const Levels& levels)
    {
        if (output.layout.format == PixelFormat::Bgr)
            runner.paint(output.layout.size(), output.target, ColourOf<Levels>{levels});
        else
            runner.paint(output.layout.size(), output.target, levels);
    }

    const ValueRange* rangeOf(const Runner& runner, const SlotPixels& pixels, Size size)
    {
        constexpr int run = 64;
        range_.resize(sizeof(ValueRange));
        auto* range = range_.template as<ValueRange>();
        runner.clear(range, sizeof(ValueRange));
        runner.template forEachRun<run>(size, [=] KERNELCAM_SHARED(int number, int y) {
            ValueRange own{};
            for (int x = number * run; x < lesser((number + 1) * run, size.width); ++x) {
                // Infinities and values that are not numbers would leave no room for the others.
                if (const auto value = pixels.valueAt<float>(x, y); value > -3e38F && value < 3e38F)
                    own = {greater(own.leastInverted, ~ValueRange::ordered(value)),
                           greater(own.greatest, ValueRange::ordered(value))};
            }
            sharedMax(range->leastInverted, own.leastInverted);
            sharedMax(range->greatest, own.greatest);
        });
        return range;
    }

    void paintBars(const Runner& runner, const Job::Output& output, const SlotPixels& pixels, int count)
    {
        const ValueRange* range = rangeOf(runner, pixels, {count, 1});
        const Size size = output.layout.size();
        paintLevels(runner, output, [=] KERNELCAM_SHARED(int x, int y) {
            const float low = lesser(range->low(), 0.0F);
            const float level =
                low + (greater(range->high(), 0.0F) - low) *
                          (1 - (static_cast<float>(y) + 0.5F) / static_cast<float>(size.height));
            const auto value =
                pixels.valueAt<float>(static_cast<int>(std::int64_t{x} * count / size.width), 0);
            return static_cast<std::uint8_t>(level > lesser(value, 0.0F) && level < greater(value, 0.0F) ? 220
                                                                                                         : 0);
        });
    }

private:
    typename Runner::Buffer range_;
};

} // namespace kernelcam
