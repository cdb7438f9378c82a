#include "bench/race.h"
#include "common/mat.h"
#include "support/sandbox.h"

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
    Workload workload = findWorkload("edges");
    EXPECT_EQ(race(workload, {64, 48}, {"", 1, {}}).size(), 2U);

    workload.makePeer = [] {
        return Peer([](const ImageView& frame) { return cv::Mat(asMat(frame).size(), CV_8U, 7.0); });
    };
    EXPECT_THAT([&] { race(workload, {64, 48}, {"", 1, {}}); },
                ThrowsMessage<Error>(HasSubstr("cpu differs from opencv")));
}

} // namespace
} // namespace kernelcam::test
