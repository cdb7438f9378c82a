#include "pipeline/slow_rate.h"
#include "support/rig.h"

namespace kernelcam::test {
namespace {

TEST(Statistics, PercentilesAreWithinHalfAPercent)
{
    Distribution times;
    EXPECT_FALSE(times.percentiles());
    for (int ms = 1; ms <= 200; ++ms)
        times.add(ms);
    const auto [median, worst] = times.percentiles().value_or(Percentiles{});
    EXPECT_NEAR(median, 100, 0.5);
    EXPECT_NEAR(worst, 198, 1);
}

TEST(Statistics, ASlowRateIsBlamedOnTheRightStage)
{
    const auto reason = [](const char* mode, double captured, double processed, double shown,
                           double decodeMs = 1) {
        StatisticsSnapshot statistics{.recentDecodeMs = decodeMs};
        statistics.stages = {{{.fps = captured}, {.fps = processed}, {.fps = shown}, {}}};
        return explainSlowRate({.kind = SourceKind::Camera, .mode = parseMode(mode)}, statistics);
    };
    EXPECT_EQ(reason("640x480@30:YUYV", 29, 29, 29), "");
    EXPECT_THAT(reason("640x480@30:YUYV", 15, 15, 15),
                HasSubstr("15 of 30 fps: the camera sends no more, most likely because dim light"));
    EXPECT_THAT(reason("1920x1080@30:YUYV", 5, 5, 5), HasSubstr("bandwidth"));
    EXPECT_THAT(reason("3840x2160@30:MJPG", 16, 16, 16, 60), HasSubstr("decoding"));
    EXPECT_THAT(reason("640x480@30:YUYV", 30, 12, 12), HasSubstr("processing"));
    EXPECT_THAT(reason("640x480@30:YUYV", 30, 30, 12), HasSubstr("display"));

    const StatisticsSnapshot lossy{.stages = {{{.fps = 20}, {.fps = 20}, {.fps = 20}, {}}},
                                   .usb = {.droppedPerSecond = 10}};
    EXPECT_THAT(explainSlowRate({.kind = SourceKind::Camera, .mode = parseMode("640x480@30:YUYV")}, lossy),
                HasSubstr("USB"));
}

} // namespace
} // namespace kernelcam::test
