#include "bench/footage.h"
#include "bench/race.h"
#include "common/mat.h"
#include "filters/registry.h"
#include "support/chains.h"
#include "support/sandbox.h"

#include <opencv2/core.hpp>

namespace kernelcam::test {
namespace {

// The CPU takes 100 us at each size.
BenchResults withGpuTimes(const std::vector<double>& wallUs)
{
    BenchResults results;
    for (std::size_t i = 0; i < wallUs.size(); ++i) {
        const Size size = usualBenchSizes.at(i);
        results.insert(results.end(), {{size, "cuda-zero-copy", 1, 1, 500},
                                       {size, "cuda-copy", 1, 1, wallUs[i]},
                                       {size, "cuda-resident", 1, 1, 1},
                                       {size, "cpu", 100, 100, 100}});
    }
    return results;
}

TEST(Bench, TheGpuWinsFromWhereItsBetterTransferKeepsWinningByTheWallClock)
{
    EXPECT_EQ(verdictOn(withGpuTimes({90, 50})), "The GPU is faster at every size.");
    EXPECT_EQ(verdictOn(withGpuTimes({90, 110, 50, 20})), "The GPU is faster from 1920x1080 up.");
    EXPECT_EQ(verdictOn(withGpuTimes({90, 110})), "The CPU is faster at 1280x720.");
    EXPECT_EQ(verdictOn({{{640, 480}, "cpu", 1, 1, 1}}), "No GPU was timed.");
    EXPECT_EQ(gpuLeadAt(withGpuTimes({25}), {640, 480}), 4);
}

TEST(Bench, AWrongAnswerIsNotTimed)
{
    Workload workload = findWorkloads("edges").front();
    EXPECT_EQ(race(workload, {64, 48}, {"", 1, {}}).size(), 2U);

    workload.makePeer = [] {
        return Peer([](const ImageView& frame) { return cv::Mat(asMat(frame).size(), CV_8U, 7.0); });
    };
    EXPECT_THAT([&] { race(workload, {64, 48}, {"", 1, {}}); },
                ThrowsMessage<Error>(HasSubstr("cpu differs from opencv")));
}

TEST(Bench, TheFlowsCheckForgivesRoundingButNoFault)
{
    const Workload workload = findWorkloads("flow-accurate").front();
    const std::vector<Image> frames =
        BenchFootage(std::string(workload.scene), {640, 480, PixelFormat::Bgr}).take(2);
    const auto flowAt = [&](const char* smoothness) {
        const Chain chain = chainOf({smoothness}, workload.chain);
        Engine engine({.backend = Backend::Cpu});
        engine.process(frames[0], chain, workload.views);
        return asMat(engine.process(frames[1], chain, workload.views).views[0].image).clone();
    };
    const cv::Mat flow = flowAt("flow.smoothness=1");
    const cv::Mat roundedOtherwise = flowAt("flow.smoothness=1.000001");
    EXPECT_GT(cv::norm(flow, roundedOtherwise, cv::NORM_INF), 10);
    EXPECT_TRUE(workload.accepts(roundedOtherwise, flow));

    EXPECT_FALSE(workload.accepts(flow + cv::Scalar(0, 0.15), flow));
    for (const auto& [rows, value] : {std::pair{40, 0.0}, {1, std::nan("")}}) {
        cv::Mat spoilt = flow.clone();
        spoilt.rowRange(0, rows) = cv::Scalar::all(value);
        EXPECT_FALSE(workload.accepts(spoilt, flow)) << value;
    }
}

using FilterBenchmark = Sandbox;

TEST_F(FilterBenchmark, EveryFilterIsTimedAndAgreesWithItsPeer)
{
    for (const Filter& filter : allFilters()) {
        if (filter.readsFrame())
            continue;
        const std::vector<Workload> workloads = findWorkloads("filters/" + std::string(filter.name));
        EXPECT_GT(workloads.size(), filter.costliest.size());
        for (const Workload& workload : workloads) {
            if (workload.makePeer) { // A race throws if its answers differ.
                EXPECT_EQ(race(workload, {100, 80}, {"", 3, std::nullopt}).back().engine, "opencv")
                    << workload.name;
            }
        }
    }
}

} // namespace
} // namespace kernelcam::test
