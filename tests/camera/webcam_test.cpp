#include "camera/real_drivers.h"

#include <linux/videodev2.h>
#include <opencv2/imgcodecs.hpp>

#include <csignal>
#include <fstream>

// These tests run against uvcvideo, the driver of real webcams, and the emulated camera in usb_webcam.py.
namespace kernelcam::test {
namespace {

// A camera that is plugged in for as long as this lives.
class PluggedWebcam {
public:
    explicit PluggedWebcam(const std::string& options = "")
    {
        const Outcome outcome = Child(words("plug-webcam " + options)).wait();
        if (outcome.status != 0)
            throw std::runtime_error(outcome.err);
        process_ = std::stoi(outcome.out);
        const std::size_t start = outcome.err.find("/dev/");
        node_ = outcome.err.substr(start, outcome.err.find(',', start) - start);
    }
    PluggedWebcam(const PluggedWebcam&) = delete;
    PluggedWebcam& operator=(const PluggedWebcam&) = delete;
    ~PluggedWebcam()
    {
        kill(process_, SIGTERM);
        EXPECT_TRUE(eventually([this] { return !std::filesystem::exists(node_); }));
    }

    const std::string& node() const { return node_; }

private:
    pid_t process_;
    std::string node_;
};

class Webcam : public RealDrivers {
protected:
    // The driver reads this as a camera is plugged in, and is itself loaded with the first camera.
    static void passDamagedFramesOn(bool passes)
    {
        if (!std::filesystem::exists("/sys/module/uvcvideo"))
            const PluggedWebcam first;
        EXPECT_TRUE(std::ofstream("/sys/module/uvcvideo/parameters/nodrop") << passes << std::flush);
    }

    // Reads the counter in the picture's last rows, and checks the bars above it.
    static int numberOf(const SharedResult& result)
    {
        const cv::Mat picture = viewOf(result);
        const cv::Mat orange = picture(cv::Rect(300, 0, 8, 220));
        EXPECT_TRUE(sameImage(orange, cv::Mat(orange.size(), CV_8UC3, cv::Scalar(40, 120, 200)), 3));
        int number = 0;
        for (int bit = 0; bit < 10; ++bit)
            number = 2 * number + (picture.at<cv::Vec3b>(232, 16 + 32 * bit)[1] > 128 ? 1 : 0);
        return number;
    }

    // Plays a camera that spoils every third frame, and checks that only the others are shown.
    static StatisticsSnapshot playSpoilt(const PluggedWebcam& camera, const std::string& format)
    {
        Rig rig(Rig::Batch, 6);
        rig.show("source");
        const std::vector<SharedResult> results = rig.play(camera.node(), "320x240@15:" + format);
        EXPECT_EQ(results.size(), 6U) << rig.status().problem;
        for (const SharedResult& result : results)
            EXPECT_NE(numberOf(result) % 3, 2) << format;
        return rig.pipeline().statistics().snapshot();
    }
};

TEST_F(Webcam, AJpegIsWholeEvenIfItsLengthIsTheLastOnesRoundedUp)
{
    std::filesystem::create_directory("jpegs");
    std::vector<std::vector<std::uint8_t>> sent;
    for (const std::size_t length : {4001, 4004, 4102, 4104, 4203, 4204}) {
        std::vector<std::uint8_t> jpeg;
        cv::imencode(".jpg", cv::Mat(240, 320, CV_8UC3, cv::Scalar::all(length % 200)), jpeg,
                     {cv::IMWRITE_JPEG_OPTIMIZE, 1});
        // A comment brings it to the length.
        const std::size_t comment = length - jpeg.size() - 2;
        jpeg.insert(jpeg.begin() + 2, comment + 2, 0xFE);
        std::ranges::copy(std::array<std::uint8_t, 4>{0xFF, 0xFE, static_cast<std::uint8_t>(comment >> 8),
                                                      static_cast<std::uint8_t>(comment)},
                          jpeg.begin() + 2);
        writeText("jpegs/" + std::to_string(length) + ".jpg", std::string(jpeg.begin(), jpeg.end()));
        sent.push_back(jpeg);
    }
    const PluggedWebcam camera("--jpeg jpegs");
    Rig rig(Rig::Batch, 13);
    rig.show("source");
    for (const SharedResult& result : rig.play(camera.node(), "320x240@15:MJPG"))
        EXPECT_EQ(std::ranges::count(sent, *result->frame.image.jpeg), 1) << result->frame.image.jpeg->size();
    EXPECT_EQ(rig.results().size(), 13U) << rig.status().problem;
    EXPECT_EQ(rig.pipeline().statistics().snapshot()[Stage::Source].dropped, 0U);
}

TEST_F(Webcam, AHarmlessWarningDoesNotHideMissingData)
{
    const PluggedWebcam camera("--gap-every 3 --pad 8 --extraneous 2");
    EXPECT_GE(playSpoilt(camera, "MJPG")[Stage::Source].dropped, 1U);
}

TEST_F(Webcam, FramesThatTheDriverMarksAreSkippedAndThoseItDropsAreUsbLosses)
{
    for (const char* fault : {"--truncate-every 3", "--error-every 3"}) {
        passDamagedFramesOn(true);
        const PluggedWebcam camera(fault);
        for (const char* format : {"YUYV", "MJPG"})
            EXPECT_GE(playSpoilt(camera, format)[Stage::Source].dropped, 1U) << fault << ", " << format;
    }
    passDamagedFramesOn(false);
    const StatisticsSnapshot counts = playSpoilt(PluggedWebcam("--error-every 3"), "YUYV");
    EXPECT_EQ(counts[Stage::Source].dropped, 0U);
    EXPECT_GE(counts.usb.dropped, 1U);
}

TEST_F(Webcam, ACameraThatNeverStartsIsAStallAndASignalEndsTheWait)
{
    const PluggedWebcam camera("--slow-start 1000 --log log");
    Child program({buildFolder() / "kernelcam", "process", camera.node(), "--backend", "cpu", "-o", "o.mkv"});
    ASSERT_TRUE(eventually([] { return textOf("log").find("start") != std::string::npos; }));
    program.signal(SIGTERM);
    const Outcome outcome = program.wait();
    EXPECT_EQ(outcome.status, 0) << outcome.err;

    Rig rig(Rig::Batch);
    rig.open(camera.node());
    ASSERT_TRUE(rig.clock().hurryUntil([&] { return rig.status().state == SourceState::Failed; }));
    EXPECT_THAT(rig.status().problem, HasSubstr("has stalled"));
}

TEST_F(Webcam, OfTwinsThatShareALinkOnlyTheRightOneResumesWithItsControls)
{
    std::optional<PluggedWebcam> ours(std::in_place, "--port 1");
    const PluggedWebcam twin("--port 2 --log twin");
    // udev's link moves to whichever of the two is left.
    const Path link = "/dev/v4l/by-id/usb-Emulated_USB_Webcam-video-index0";
    std::filesystem::create_directories(link.parent_path());
    std::filesystem::create_symlink(ours->node(), link);
    EXPECT_EQ(pluggedCameras().at(0).id, "usb-1209:0001-if00@vhci_hcd.0-1");
    EXPECT_EQ(pluggedCameras().at(1).id, "usb-1209:0001-if00@vhci_hcd.0-2");

    Rig rig(Rig::Live);
    rig.show("source");
    rig.open(link, "320x240@5").setControls({{V4L2_CID_EXPOSURE_ABSOLUTE, 321}, {V4L2_CID_EXPOSURE_AUTO, 1}});
    rig.next();
    ours.reset();
    std::filesystem::remove(link);
    std::filesystem::create_symlink(twin.node(), link);
    EXPECT_TRUE(eventually([&] { return rig.status().problem.find("same port") != std::string::npos; }));

    ours.emplace("--port 1 --log ours");
    rig.ofNewFrame();
    const std::string log = textOf("ours");
    EXPECT_THAT(log.substr(log.rfind("start")), HasSubstr("set exposure=321"));
    EXPECT_THAT(textOf("twin"), Not(HasSubstr("start")));
    std::filesystem::remove(link);
}

TEST_F(Webcam, ASerialNumberIdentifiesACameraOnAnyPort)
{
    std::optional<PluggedWebcam> camera(std::in_place, "--port 1 --serial A7");
    Rig rig(Rig::Live);
    rig.show("source");
    rig.open("usb-1209:0001-A7-if00", "320x240@5");
    rig.next();
    camera.reset();
    ASSERT_TRUE(rig.reaches(SourceState::Waiting));
    camera.emplace("--port 3 --serial A7");
    EXPECT_GT(numberOf(rig.ofNewFrame()), 0);
}

} // namespace
} // namespace kernelcam::test
