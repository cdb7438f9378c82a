#include "camera/real_drivers.h"

// These tests run against the kernel's own V4L2 test driver, inside tests/camera/with-cameras.
namespace kernelcam::test {
namespace {

class Vivid : public RealDrivers {
protected:
    Vivid() { must("replug"); }
};

TEST_F(Vivid, CamerasAreListedWithRealModesAndNoMetadataNodes)
{
    const std::vector<CameraInfo> cameras = listCameras(WithModes::Yes);
    ASSERT_EQ(cameras.size(), 2U);
    EXPECT_EQ(cameras[0].path, "/dev/video0");
    EXPECT_EQ(cameras[1].path, "/dev/video2");
    EXPECT_EQ(cameras[0].name, "vivid");
    EXPECT_NE(cameras[0].id, cameras[1].id);
    EXPECT_THAT(cameras[0].modes, testing::Contains(parseMode("1280x720@12.5:NV12")));
    EXPECT_EQ(formatMode(chooseMode(cameras[0].modes, {}).value_or(Mode{})), "640x360@30:YUYV");
}

TEST_F(Vivid, EveryKindOfFormatIsGrantedAndShowsTheColourBars)
{
    for (const std::string format : {"YUYV", "NV12", "GREY", "UYVY", "YV12", "RGB3", "BGR3"}) {
        const std::string mode = "320x180@12.5:" + format;
        Rig rig(Rig::Batch, 2);
        const std::vector<SharedResult> results = rig.play("/dev/video0", mode);
        ASSERT_EQ(results.size(), 2U) << rig.status().problem;
        EXPECT_EQ(formatMode(rig.status().info.mode), mode);
        const cv::Mat yellowBar = viewOf(results.back())(cv::Rect(55, 172, 8, 4));
        // The grey is the driver's own, which weighs the colours as BT.709 does.
        const cv::Scalar expected = format == "GREY" ? cv::Scalar::all(176) : cv::Scalar(0, 191, 191);
        EXPECT_TRUE(sameImage(yellowBar, cv::Mat(4, 8, CV_8UC3, expected), 6)) << format;
    }
}

TEST_F(Vivid, ACameraInUseIsBusy)
{
    Rig first(Rig::Live);
    first.open("0", "320x180@5");
    first.next();
    Rig second(Rig::Batch);
    second.play("0");
    EXPECT_THAT(second.status().problem, HasSubstr("is busy"));
}

TEST_F(Vivid, TheWindowResumesAfterAReplugWithItsModeAndControls)
{
    DrivenWindow driven("/dev/video2 --mode 320x180@5:NV12");
    driven.shownFrom("/dev/video2");
    driven.drag("camera.Brightness", 1);
    ASSERT_TRUE(driven.until([] { return must("v4l2-ctl -d 2 -C brightness") == "brightness: 255\n"; }));

    must("unplug");
    ASSERT_TRUE(driven.comesToSay("sourceState", "not connected"));
    const auto unpluggedAt = driven.clock().now();
    must("replug");
    const SharedResult resumed =
        driven.shown([&](const Result& shown) { return shown.moment > unpluggedAt; });
    EXPECT_THAT(resumed->frame.source->cameraId, HasSubstr("vivid-001"));
    EXPECT_EQ(formatMode(resumed->frame.source->mode), "320x180@5:NV12");
    EXPECT_EQ(must("v4l2-ctl -d 2 -C brightness"), "brightness: 255\n");
}

TEST_F(Vivid, ABatchRunOutlastsAReplugAndAStreamingError)
{
    Rig rig(Rig::Batch);
    rig.open("0", "320x180@5");
    rig.next();
    must("unplug");
    must("replug");
    ASSERT_TRUE(eventually([&] { return rig.status().reconnects == 1; }));
    must("v4l2-ctl -d 0 -c inject_fatal_streaming_error=1");
    EXPECT_TRUE(eventually([&] { return rig.status().reconnects == 2; }));
}

} // namespace
} // namespace kernelcam::test
