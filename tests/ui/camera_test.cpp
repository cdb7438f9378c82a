#include "fake_camera/designs.h"
#include "window_support/driven_window.h"

namespace kernelcam::test {
namespace {

TEST_F(Camera, AModeThatWillNotStreamIsExplainedAndOnlyOneThatWorkedIsSaved)
{
    FakeCamera::Design design = yuyvCamera();
    design.formats.push_back({V4L2_PIX_FMT_YUYV, 128, 96, 30, 256, ENOSPC});
    const FakeCamera camera(node(0), design);
    DrivenWindow driven("0");
    const auto savedMode = [&] {
        return formatMode(recallCamera(driven.studio().store().state().cameras, {"Fake Cam at usb-1"}).mode);
    };
    ASSERT_TRUE(driven.comesToSay("sourceState", "too little bandwidth"));

    driven.choose("mode", "64×48 · 30 fps · YUYV");
    EXPECT_TRUE(driven.until([&] { return savedMode() == "64x48@30:YUYV"; }));
    driven.choose("mode", "128×96 · 30 fps · YUYV");
    ASSERT_TRUE(driven.comesToSay("sourceState", "too little bandwidth"));
    EXPECT_EQ(savedMode(), "64x48@30:YUYV");
    EXPECT_EQ(driven.find<QComboBox>("mode").count(), 2);
}

TEST_F(Camera, AMotorIsNeverSavedRestoredOrResetAndAnOldIdsMemoryIsCarriedOver)
{
    FakeCamera::Design design = yuyvCamera();
    design.hasMotor = true;
    FakeCamera camera(node(0), design);
    std::filesystem::create_directories("dev/v4l/by-id");
    std::filesystem::create_symlink("../../video0", "dev/v4l/by-id/usb-Fake-video-index0");
    SavedState old;
    old.cameras["Fake Cam at usb-1"] = {parseMode("64x48@30:YUYV"),
                                        {{V4L2_CID_PAN_SPEED, 5}, {V4L2_CID_BRIGHTNESS, 9}}};
    saveState(savedStatePath(), old);

    DrivenWindow driven("0");
    driven.shown();
    driven.settle();
    EXPECT_EQ(camera.control(V4L2_CID_BRIGHTNESS), 9);
    driven.find<QAbstractButton>("resetCamera").click();
    ASSERT_TRUE(driven.until([&] { return camera.control(V4L2_CID_BRIGHTNESS) == 128; }));
    EXPECT_EQ(camera.writesTo(V4L2_CID_PAN_SPEED), 0);

    driven.drag("camera.Pan, Speed", 1);
    EXPECT_TRUE(driven.until([&] { return camera.control(V4L2_CID_PAN_SPEED) == 10; }));
    EXPECT_EQ(driven.studio().store().state().cameras.at("usb-Fake-video-index0"),
              CameraMemory{parseMode("64x48@30:YUYV")});
}

} // namespace
} // namespace kernelcam::test
