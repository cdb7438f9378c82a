#pragma once

#include "core/atomics.h"
#include "core/runner.h"
#include "filters/measure/measure.h"
#include <cmath>

namespace kernelcam {

// Everything is added up as whole numbers, so that the order in which threads come makes no difference.
template <typename Sum, typename Level = int> struct Tally {
    Sum sum;
    Sum right;
    Sum down;
    Sum area;
    Level greatest;
    Level leastInverted; // It counts down from the greatest possible level, so that a tally of zeros is an
                         // empty one.

    template <typename Other> KERNELCAM_HOST_DEVICE void add(const Other& other)
    {
        sum += other.sum, right += other.right, down += other.down, area += other.area;
        greatest = greater<Level>(greatest, other.greatest);
        leastInverted = greater<Level>(leastInverted, other.leastInverted);
    }
};

// This many pixels are tallied at a time, so that a CPU can add up levels in 16 bits.
inline constexpr int talliedPixels = 256;

struct MeasuredLevel {
    using Sum = std::uint16_t;
    using Level = std::uint8_t;
    static constexpr int top = 255;
    static constexpr int unit = 1;
    Plane levels;

    KERNELCAM_HOST_DEVICE std::array<int, 3> operator()(int x, int y) const
    {
        return {levels.row(y)[x], 0, 0};
    }
    KERNELCAM_HOST_DEVICE static std::uint8_t shown(int level) { return static_cast<std::uint8_t>(level); }
};

struct MeasuredVector {
    using Sum = std::int64_t;
    using Level = int;
    static constexpr int top = INT32_MAX;
    static constexpr int unit = 1 << 16;
    Plane vectors;

    KERNELCAM_HOST_DEVICE std::array<int, 3> operator()(int x, int y) const
    {
        const auto whole = [](float pixels) {
            return static_cast<int>(rintf(clamped(pixels, -3e4F, 3e4F) * unit));
        };
        const Vector& vector = vectors.rowOf<Vector>(y)[x];
        return {whole(sqrtf(vector.x * vector.x + vector.y * vector.y)), whole(vector.x), whole(vector.y)};
    }
    KERNELCAM_HOST_DEVICE static std::uint8_t shown(int length)
    {
        return static_cast<std::uint8_t>(lesser(length / (unit / 16), 255));
    }
};

// Returns one pixel's tally, which is empty if the pixel does not count. It has no branch, so loops over it
// are vectorised.
template <typename Measured> KERNELCAM_HOST_DEVICE auto tallyOf(std::array<int, 3> parts, bool counts)
{
    using Level = typename Measured::Level;
    const auto kept = [mask = static_cast<Level>(counts ? -1 : 0)](int value) {
        return static_cast<Level>(value & mask);
    };
    return Tally<Level, Level>{kept(parts[0]), kept(parts[1]), kept(parts[2]),
                               kept(1),        kept(parts[0]), kept(Measured::top - parts[0])};
}

template <PassRunner Runner> class MeasurePass final : public Pass {
public:
    void run(const Job& job) override
    {
        isFlow_ = job.inputs[0].layout.format == PixelFormat::Vectors;
        if (isFlow_)
            measure(job, MeasuredVector{job.input()});
        else
            measure(job, MeasuredLevel{job.input()});
    }

    template <typename Measured> void measure(const Job& job, Measured measured)
    {
        const Runner runner(job);
        const Size size = job.size;
        const Plane mask = job.input(1);
        const std::uint8_t countsAll = whiteIf(job.settings.text(measureWithin).empty());
        tallies_.resize(sizeof(Tallies));
        auto* tallies = tallies_.template as<Tally<SharedSum>>();
        runner.clear(tallies, sizeof(Tallies));

        // A CPU's thread goes along a row. A GPU's goes down part of a column, so that neighbours read
        // together.
        constexpr bool goesDown = Runner::isGpu;
        constexpr int length = goesDown ? 128 : maxFrameSide;
        const Size grid{size.width, goesDown ? divideRoundingUp(size.height, length) : size.height};
        runner.template forEachRun<(goesDown ? 1 : length)>(grid, [=] KERNELCAM_SHARED(int column, int row) {
            const int count = goesDown ? lesser(length, size.height - length * row) : size.width;
            Tally<std::int64_t> own{};
            for (int first = 0; first < count; first += talliedPixels) {
                Tally<typename Measured::Sum, typename Measured::Level> part{};
                const int end = lesser(first + talliedPixels, count);
                KERNELCAM_UNROLL_ON_GPU(16)
                for (int i = first; i < end; ++i) {
                    const Point at = goesDown ? Point{column, length * row + i} : Point{i, row};
                    part.add(
                        tallyOf<Measured>(measured(at.x, at.y), (mask.row(at.y)[at.x] | countsAll) != 0));
                }
                own.add(part);
            }
            if (own.area == 0)
                return;
            Tally<SharedSum>& all = tallies[(33 * row + column) % tallyCount];
            sharedAdd(all.sum, static_cast<SharedSum>(own.sum));
            if (own.right != 0 || own.down != 0) {
                sharedAdd(all.right, static_cast<SharedSum>(own.right));
                sharedAdd(all.down, static_cast<SharedSum>(own.down));
            }
            sharedAdd(all.area, static_cast<SharedSum>(own.area));
            sharedMax(all.greatest, own.greatest);
            sharedMax(all.leastInverted, own.leastInverted);
        });

        if (const Target picture = job.output(measureView)) {
            runner.paint(size, picture, [=] KERNELCAM_SHARED(int x, int y) {
                return Measured::shown(measured(x, y)[0] & ((mask.row(y)[x] | countsAll) != 0 ? -1 : 0));
            });
        }
    }

    void report(const Job& job, Report& report) override
    {
        Tally<SharedSum> all{};
        for (const Tally<SharedSum>& tally : Runner(job).read(tallies_.template as<Tallies>()))
            all.add(tally);
        const auto area = static_cast<double>(all.area);
        // As in OpenCV, everything is 0 if the mask is empty.
        const double unit = isFlow_ ? MeasuredVector::unit : MeasuredLevel::unit;
        const int top = isFlow_ ? MeasuredVector::top : MeasuredLevel::top;
        const auto mean = [&](SharedSum sum) {
            return static_cast<double>(static_cast<std::int64_t>(sum)) / unit / greater(area, 1.0);
        };
        Table table{std::span(measureColumns).first(isFlow_ ? 6 : 4),
                    {area, mean(all.sum), area > 0 ? (top - all.leastInverted) / unit : 0,
                     all.greatest / unit, mean(all.right), mean(all.down)}};
        table.values.resize(table.columns.size());
        if (job.wantsReadings)
            report.readings.push_back({&measuredMean, mean(all.sum)});
        report.table = std::make_shared<Table>(std::move(table));
    }

private:
    // There are several tallies, because threads would wait for each other at a single one.
    static constexpr int tallyCount = 256;
    using Tallies = std::array<Tally<SharedSum>, tallyCount>;

    bool isFlow_ = false;
    typename Runner::Buffer tallies_;
};

KERNELCAM_GPU_PASS(MeasurePass)

} // namespace kernelcam
