#pragma once

#include "filters/features/drawing.h"
#include "filters/features/features.h"
#include <numbers>

namespace kernelcam {

inline constexpr Quantity pointsFound{"{:.0f} points"};

template <PassRunner Runner> class FeaturesPass final : public Pass {
public:
    void run(const Job& job) override
    {
        const Runner runner(job);
        const int most = job.settings.whole(featuresCount);
        const FeatureSet points = extractor_.extract(runner, job.inputs[0], most);
        runner.copy(resizedTo<int>(count_, 1), points.count, sizeof(int));
        runner.copy(resizedTo<Feature>(features_, most), points.features, most * sizeof(Feature));
        if (const Target target = job.output(featuresView))
            drawing_.drawPoints(job, target, points, most);
    }

    void report(const Job& job, Report& report) override
    {
        constexpr double patchSide = 31;
        Table table{featureColumns};
        for (const Feature& point : std::span(features_.template as<Feature>(), *count_.template as<int>())) {
            const double degrees = std::atan2(point.heading.y, point.heading.x) * 180 / std::numbers::pi;
            table.values.insert(table.values.end(), {point.at.x, point.at.y, patchSide * point.scale,
                                                     std::fmod(degrees + 360, 360), point.response});
        }
        if (job.wantsReadings)
            report.readings.push_back({&pointsFound, static_cast<double>(table.rowCount())});
        report.table = std::make_shared<Table>(std::move(table));
    }

private:
    FeatureExtractor<Runner> extractor_;
    FeatureDrawing<Runner> drawing_;
    typename Runner::ResultBuffer count_;
    typename Runner::ResultBuffer features_;
};

KERNELCAM_GPU_PASS(FeaturesPass)

} // namespace kernelcam
