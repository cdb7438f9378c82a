#include "camera/real_drivers.h"
#include "filters/person/model_file.h"
#include "source/camera/camera_watcher.h"
#include "source/camera/v4l2_device.h"
#include "support/test_data.h"

#include <QPushButton>
#include <QToolButton>
#include <opencv2/imgcodecs.hpp>
#include <unistd.h>

// These tests run against v4l2loopback, which is what OBS's virtual camera is.
namespace kernelcam::test {
namespace {

// Writes the frames to the device over and over, at 29.97 fps.
std::jthread feed(const Path& node, std::uint32_t fourcc, std::vector<std::vector<std::uint8_t>> frames)
{
    V4l2Device device(node);
    v4l2_format format{};
    format.type = V4L2_BUF_TYPE_VIDEO_OUTPUT;
    format.fmt.pix.width = 64;
    format.fmt.pix.height = 48;
    format.fmt.pix.pixelformat = fourcc;
    device.demand(VIDIOC_S_FMT, &format);
    v4l2_streamparm rate{};
    rate.type = V4L2_BUF_TYPE_VIDEO_OUTPUT;
    rate.parm.output.timeperframe = {1001, 30000};
    device.demand(VIDIOC_S_PARM, &rate);
    return std::jthread(
        [device = std::move(device), frames = std::move(frames)](const std::stop_token& stop) {
            for (std::size_t number = 0; !stop.stop_requested(); ++number) {
                const std::vector<std::uint8_t>& frame = frames[number % frames.size()];
                EXPECT_GT(write(device.descriptor(), frame.data(), frame.size()), 0);
                sleepFor(1 / 29.97);
            }
        });
}

class Loopback : public RealDrivers, public testing::WithParamInterface<const char*> {
protected:
    ~Loopback() override
    {
        EXPECT_TRUE(
            eventually([] { return Child(words("/run/busybox rmmod v4l2loopback")).wait().status == 0; }));
    }

    static Path plug(const std::string& options)
    {
        return words(trimmed(must(GetParam() + (" " + options)))).at(0);
    }

    static void checkThatItIsAwaited(const Path& node)
    {
        const CameraWatcher watcher;
        EXPECT_THAT(pluggedCameras(), testing::IsEmpty());
        EXPECT_THAT(unlistedCameras(), testing::ElementsAre(HasSubstr("has no picture yet")));
        Rig rig(Rig::Batch, 3);
        rig.open("dummy"); // This is a part of its name.
        ASSERT_TRUE(rig.reaches(SourceState::Waiting));
        EXPECT_THAT(rig.status().problem, HasSubstr("has no picture yet"));

        const std::jthread feeder =
            feed(node, V4L2_PIX_FMT_YUYV, {std::vector<std::uint8_t>(64 * 48 * 2, 128)});
        EXPECT_TRUE(sameImage(viewOf(rig.next()), cv::Mat(48, 64, CV_8UC3, cv::Scalar::all(130))));
        EXPECT_DOUBLE_EQ(rig.status().info.mode.fps, 30000.0 / 1001);
        EXPECT_TRUE(
            eventually([&] { return std::ranges::count(watcher.cameras(), node, &CameraInfo::path) == 1; }));
    }
};

TEST_P(Loopback, OneThatIsNotFedIsAwaitedAndKeepsItsRate)
{
    checkThatItIsAwaited(plug("exclusive_caps=0"));
}

TEST_P(Loopback, SoIsOneThatClaimsToBeNoCameraUntilThen)
{
    checkThatItIsAwaited(plug("exclusive_caps=1"));
}

TEST_P(Loopback, JpegsOfEveryLengthComeThroughWhole)
{
    std::vector<std::vector<std::uint8_t>> sent(4);
    for (std::size_t extra = 0; extra < sent.size(); ++extra) {
        cv::imencode(".jpg", cv::Mat(48, 64, CV_8UC3, cv::Scalar::all(90)), sent[extra]);
        sent[extra].insert(sent[extra].begin() + 2, extra, 0xFF); // Such bytes may stand before any marker.
    }
    const Path node = plug("exclusive_caps=1");
    const std::jthread feeder = feed(node, V4L2_PIX_FMT_MJPEG, sent);
    Rig rig(Rig::Batch, 9);
    EXPECT_EQ(rig.play(node).size(), 9U) << rig.status().problem;
    EXPECT_EQ(rig.pipeline().statistics().snapshot()[Stage::Source].dropped, 0U);
}

TEST_P(Loopback, TheStageOrOneViewIsSentSteadilyWhileFrozenAndIsNeverListed)
{
    const Path node = plug("exclusive_caps=1");
    cv::imwrite("still.png", cv::Mat(90, 160, CV_8UC3, cv::Scalar(40, 160, 220)));
    DrivenWindow driven("still.png --views source --virtual-camera");
    driven.shown();
    EXPECT_THAT(pluggedCameras(), testing::IsEmpty());

    Rig reader(Rig::Live);
    reader.open(node);
    const auto comesToShow = [&](cv::Point at, const cv::Scalar& colour) {
        return driven.until(
            [&] { return cv::norm(cv::Scalar(viewOf(reader.upcoming()).at<cv::Vec3b>(at)) - colour) < 6; });
    };
    EXPECT_TRUE(comesToShow({640, 400}, {40, 160, 220}));
    EXPECT_TRUE(comesToShow({4, 715}, {20, 16, 14})) << "This is the stage's margin.";
    EXPECT_EQ(formatMode(reader.status().info.mode), "1280x720@30:YUYV");
    driven.studio().cameraOutput().show("grey");
    EXPECT_TRUE(comesToShow({4, 715}, cv::Scalar(164, 164, 164)));
}

TEST_P(Loopback, TwoClicksSendABlurredBackground)
{
    SKIP_WITHOUT_TEST_DATA();
    const Path node = plug("exclusive_caps=1");
    qputenv("KERNELCAM_MODEL_URL", (testData("models") / cachedPersonModel().filename()).c_str());
    cv::Mat halves(90, 160, CV_8UC3, cv::Scalar::all(0));
    halves.colRange(80, 160) = cv::Scalar::all(200);
    cv::imwrite("still.png", halves);
    DrivenWindow driven("still.png");
    QTest::mouseClick(driven.window().findChildren<QToolButton*>("tab").at(1), Qt::LeftButton);
    QTest::mouseClick(&driven.find<QPushButton>("useInCalls"), Qt::LeftButton);
    ASSERT_TRUE(driven.until([&] { return driven.studio().cameraOutput().isOn(); }));
    Rig reader(Rig::Live);
    reader.open(node);
    EXPECT_TRUE(driven.until(
        [&] { return std::abs(viewOf(reader.upcoming()).at<cv::Vec3b>(20, 628)[1] - 45) < 25; }));
}

INSTANTIATE_TEST_SUITE_P(, Loopback, testing::Values("plug-loopback", "plug-newer-loopback"));

} // namespace
} // namespace kernelcam::test
