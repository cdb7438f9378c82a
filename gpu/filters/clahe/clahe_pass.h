#pragma once

#include "core/runner.h"
#include "filters/clahe/clahe.h"

#include <cmath>

namespace kernelcam {

// These go to OpenCV's YCrCb and back, so that a colour's brightness alone can be changed.
struct LumaAndChroma {
    KERNELCAM_HOST_DEVICE static int scaled(int sum) { return (sum + (1 << 13)) >> 14; }
    KERNELCAM_HOST_DEVICE static int lumaOf(const Colour& colour)
    {
        return scaled(1868 * colour.b + 9617 * colour.g + 4899 * colour.r);
    }

    KERNELCAM_HOST_DEVICE static Colour relit(const Colour& colour, int before, int after)
    {
        const int red = clamped(scaled((colour.r - before) * 11682), -128, 127);
        const int blue = clamped(scaled((colour.b - before) * 9241), -128, 127);
        const auto channel = [after](int sum) {
            return static_cast<std::uint8_t>(clampToByte(after + scaled(sum)));
        };
        return {channel(29049 * blue), channel(-5636 * blue - 11698 * red), channel(22987 * red)};
    }
};

// Each level has the entries of the four tiles around a place, so that one load gives all of them.
struct EqualisedLevel {
    Plane levels;
    const unsigned* corners;
    int tiles;
    float perColumn;
    float perRow;

    KERNELCAM_HOST_DEVICE std::uint8_t operator()(int x, int y) const
    {
        const float across = static_cast<float>(x) * perColumn + 0.5F;
        const float down = static_cast<float>(y) * perRow + 0.5F;
        const auto column = static_cast<int>(across);
        const auto row = static_cast<int>(down);
        const unsigned four = corners[(row * (tiles + 1) + column) * levelCount + levels.row(y)[x]];
        const auto inRow = [&](int shift) {
            const auto left = static_cast<float>(static_cast<int>(four >> shift & 255));
            return left + (static_cast<float>(static_cast<int>(four >> (shift + 8) & 255)) - left) *
                              (across - static_cast<float>(column));
        };
        return roundToByte(inRow(0) + (inRow(16) - inRow(0)) * (down - static_cast<float>(row)));
    }
};

template <PassRunner Runner> class ClahePass final : public Pass {
public:
    void run(const Job& job) override
    {
        const Runner runner(job);
        const Size size = job.size;
        const Plane input = job.input();
        if (!job.inputIsColour()) {
            equalise(job, input, job.output());
            return;
        }
        const Plane before = before_.plane(size, PixelFormat::Grey);
        const Plane after = after_.plane(size, PixelFormat::Grey);
        runner.paint(size, {before}, [=] KERNELCAM_SHARED(int x, int y) {
            return static_cast<std::uint8_t>(LumaAndChroma::lumaOf(input.rowOf<Colour>(y)[x]));
        });
        equalise(job, before, {after});
        runner.paint(size, job.output(), [=] KERNELCAM_SHARED(int x, int y) {
            return LumaAndChroma::relit(input.rowOf<Colour>(y)[x], before.row(y)[x], after.row(y)[x]);
        });
    }

    void equalise(const Job& job, Plane levels, const Target& target)
    {
        const Runner runner(job);
        const Size size = job.size;
        const int tiles = job.settings.whole(claheTiles);
        // As in OpenCV, both sides are padded if either does not divide.
        const int padding = size.width % tiles == 0 && size.height % tiles == 0 ? 0 : 1;
        const Size tile{size.width / tiles + padding, size.height / tiles + padding};
        counts_.resize(tiles * tiles * sizeof(LevelCounts));
        auto* counts = counts_.template as<LevelCounts>();
        runner.countLevels(tile, counts,
                           [=] KERNELCAM_SHARED(int x, int y) {
                               const std::uint8_t* row =
                                   levels.row(y < size.height ? y : reflect101(y, size.height));
                               return std::array<int, 1>{row[x < size.width ? x : reflect101(x, size.width)]};
                           },
                           {tiles, tiles});

        const int area = tile.width * tile.height;
        const double limit = job.settings.number(claheLimit);
        const int most = limit > 0 ? greater(static_cast<int>(limit * area / levelCount), 1) : area;
        entries_.resize(tiles * tiles * levelCount);
        auto* entries = entries_.template as<std::uint8_t>();
        // What is over the limit is shared out evenly, and the remainder goes to levels at equal steps.
        constexpr int together = Runner::isGpu ? 1 : levelCount;
        runner.template forEachRun<together>(
            {levelCount, tiles * tiles}, [=] KERNELCAM_SHARED(int run, int number) {
                int kept = 0;
                int below = 0;
                KERNELCAM_UNROLL_ON_GPU(32)
                for (int level = 0; level < levelCount; ++level) {
                    below = level == run * together ? kept : below;
                    kept += lesser(static_cast<int>(counts[number][level]), most);
                }
                const int remainder = (area - kept) % levelCount;
                for (int level = run * together; level < (run + 1) * together; ++level) {
                    below += lesser(static_cast<int>(counts[number][level]), most);
                    const int shared =
                        (area - kept) / levelCount * (level + 1) +
                        (remainder == 0 ? 0 : lesser(level / (levelCount / remainder) + 1, remainder));
                    entries[number * levelCount + level] =
                        roundToByte(static_cast<float>(below + shared) * (255 / static_cast<float>(area)));
                }
            });

        corners_.resize((tiles + 1) * (tiles + 1) * levelCount * sizeof(unsigned));
        auto* corners = corners_.template as<unsigned>();
        runner.forEach({levelCount, (tiles + 1) * (tiles + 1)}, [=] KERNELCAM_SHARED(int level, int place) {
            unsigned four = 0;
            for (int i = 0; i < 4; ++i) {
                const int number = clamped(place / (tiles + 1) - 1 + i / 2, 0, tiles - 1) * tiles +
                                   clamped(place % (tiles + 1) - 1 + i % 2, 0, tiles - 1);
                four |= static_cast<unsigned>(entries[number * levelCount + level]) << (8 * i);
            }
            corners[place * levelCount + level] = four;
        });
        runner.paint(size, target,
                     EqualisedLevel{levels, corners, tiles, 1 / static_cast<float>(tile.width),
                                    1 / static_cast<float>(tile.height)});
    }

private:
    typename Runner::Buffer before_;
    typename Runner::Buffer after_;
    typename Runner::Buffer counts_;
    typename Runner::Buffer entries_;
    typename Runner::Buffer corners_;
};

KERNELCAM_GPU_PASS(ClahePass)

} // namespace kernelcam
