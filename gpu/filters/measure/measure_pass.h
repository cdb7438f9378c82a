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

        constexpr int length = Runner::isGpu ? 32 : maxFrameSide;
        runner.template forEachRun<length>(size, [=] KERNELCAM_SHARED(int run, int y) {
            using Sum = typename Measured::Sum;
            using Level = typename Measured::Level;
            Tally<std::int64_t> own{};
            for (int first = run * length, end = lesser(first + length, size.width); first < end;
                 first += talliedPixels) {
                Tally<Sum, Level> part{};
                for (int x = first, stop = lesser(first + talliedPixels, end); x < stop; ++x) {
                    const auto counts = static_cast<Level>((mask.row(y)[x] | countsAll) != 0 ? -1 : 0);
                    const auto [level, right, down] = measured(x, y);
                    part.add(Tally<Level, Level>{
                        static_cast<Level>(level & counts), static_cast<Level>(right & counts),
                        static_cast<Level>(down & counts), static_cast<Level>(1 & counts),
                        static_cast<Level>(level & counts),
                        static_cast<Level>((Measured::top - level) & counts)});
                }
                own.add(part);
            }
            if (own.area == 0)
                return;
            Tally<SharedSum>& all = tallies[(33 * y + run) % tallyCount];
            sharedAdd(all.sum, static_cast<SharedSum>(own.sum));
            sharedAdd(all.right, static_cast<SharedSum>(own.right));
            sharedAdd(all.down, static_cast<SharedSum>(own.down));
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
