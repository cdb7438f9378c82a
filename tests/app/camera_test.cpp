#include "fake_camera/designs.h"
#include "record/recorder.h"
#include "source/camera/camera_list.h"
#include "source/jpeg.h"
#include "support/programs.h"
#include "support/rig.h"
#include "support/test_data.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <sys/fsuid.h>

namespace kernelcam::test {
namespace {

TEST(Modes, TheDefaultIsTheLargestSmoothOneUpTo1080p)
{
    const auto chosen = [](std::string_view offered, const std::string& request = "") {
        std::vector<Mode> modes;
        for (const std::string& word : words(offered))
            modes.push_back(parseMode(word));
        return formatMode(chooseMode(modes, request.empty() ? Mode{} : parseMode(request)).value_or(Mode{}));
    };
    EXPECT_EQ(chosen("640x480@30:YUYV 1920x1080@5:YUYV 1920x1080@30:MJPG 3840x2160@30:MJPG"),
              "1920x1080@30:MJPG");
    EXPECT_EQ(chosen("1280x720@60:MJPG 1280x720@30:GREY 1280x720@29.97:YUYV 1280x720@60:YUYV"),
              "1280x720@29.97:YUYV");
    EXPECT_EQ(chosen("640x480@15:YUYV 1280x720@10:YUYV"), "640x480@15:YUYV");
    EXPECT_EQ(chosen("3840x2160@30:MJPG 2560x1440@30:MJPG"), "2560x1440@30:MJPG");
    EXPECT_EQ(chosen("1280x720@10:YUYV 1280x720@30:MJPG", "1280X720:yuyv"), "1280x720@10:YUYV");
    EXPECT_EQ(chosen("640x480@30:YUYV", "640x480@60"), "");
    for (const char* bad : {"", "720p", "0x0", "10x", "1.5x2", "640x480@0", "8193x10"})
        EXPECT_THROW(parseMode(bad), UsageError) << bad;
}

TEST_F(Camera, TheListHasNamesAndModesButNoMetadataNodes)
{
    FakeCamera::Design design = yuyvCamera();
    design.formats = {{V4L2_PIX_FMT_YUYV, 640, 480, 30},
                      {V4L2_PIX_FMT_MJPEG, 1280, 720, 30},
                      {V4L2_PIX_FMT_H264, 1280, 720, 30}};
    const FakeCamera camera(node(10), design);
    design.isMetadataNode = true;
    const FakeCamera metadata(node(2), design);
    std::filesystem::create_directories("dev/v4l/by-id");
    std::filesystem::create_symlink("../../video10", "dev/v4l/by-id/usb-Fake-video-index0");

    const std::vector<CameraInfo> expected{{node(10),
                                            "usb-Fake-video-index0",
                                            "Fake Cam",
                                            {{{1280, 720}, 30, "MJPG"}, {{640, 480}, 30, "YUYV"}},
                                            "",
                                            {"Fake Cam at usb-1"}}};
    EXPECT_EQ(listCameras(WithModes::Yes), expected);
    EXPECT_EQ(resolveSource("fake c").location, node(10));
    Rig rig(Rig::Batch);
    rig.play("2");
    EXPECT_THAT(rig.status().problem, HasSubstr("metadata node"));
}

TEST_F(Camera, EveryFormatIsRightWithTightAndPaddedRows)
{
    struct Case {
        std::uint32_t fourcc;
        cv::Mat raw;
        int conversion;
        PixelFormat kept;
    };
    for (const auto& [fourcc, raw, conversion, kept] :
         {Case{V4L2_PIX_FMT_YUYV, noise(48, 64, CV_8UC2), cv::COLOR_YUV2BGR_YUY2, PixelFormat::Yuyv},
          Case{V4L2_PIX_FMT_NV12, noise(72, 64, CV_8UC1), cv::COLOR_YUV2BGR_NV12, PixelFormat::Nv12},
          Case{V4L2_PIX_FMT_GREY, noise(48, 64, CV_8UC1), cv::COLOR_GRAY2BGR, PixelFormat::Grey},
          Case{V4L2_PIX_FMT_RGB24, noise(48, 64, CV_8UC3), cv::COLOR_RGB2BGR, PixelFormat::Bgr}}) {
        cv::Mat expected;
        cv::cvtColor(raw, expected, conversion);
        for (const int padding : {0, 24}) {
            const FakeCamera camera(node(0), rawCamera(fourcc, raw, padding));
            Rig rig(Rig::Batch, 3);
            const std::vector<SharedResult> results = rig.play("0");
            ASSERT_EQ(results.size(), 3U) << rig.status().problem;
            EXPECT_EQ(results.back()->frame.image.layout.format, kept);
            EXPECT_TRUE(sameImage(viewOf(results.back()), expected))
                << formatName(kept) << " padded by " << padding;
        }
    }
}

TEST_F(Camera, TheDriversColourMatrixIsUsed)
{
    FakeCamera::Design design = yuyvCamera();
    design.ycbcrEncoding = V4L2_YCBCR_ENC_709;
    const FakeCamera camera(node(0), design);
    EXPECT_EQ(Rig(Rig::Batch, 1).play("0").at(0)->frame.image.layout.matrix, ColourMatrix::Bt709);
}

TEST_F(Camera, MjpgIsChosenWhenOnlyItIsFastAndDamagedFramesAreCounted)
{
    const auto sometimesDamaged = [](unsigned sequence) {
        Bytes jpeg = jpegOf(0);
        if (sequence == 3)
            jpeg.resize(jpeg.size() / 2);
        else if (sequence == 5)
            jpeg.clear();
        else if (sequence == 7)
            jpeg.erase(jpeg.end() - 900, jpeg.end() - 100);
        return jpeg;
    };
    const FakeCamera camera(
        node(0), {{{V4L2_PIX_FMT_YUYV, 64, 48, 5}, {V4L2_PIX_FMT_MJPEG, 64, 48, 30}}, sometimesDamaged});
    Rig rig(Rig::Batch, 10);
    for (const SharedResult& result : rig.play("0"))
        EXPECT_TRUE(sameImage(viewOf(result), cv::imdecode(jpegOf(0), cv::IMREAD_COLOR)));
    EXPECT_EQ(formatMode(rig.status().info.mode), "64x48@30:MJPG");
    EXPECT_EQ(rig.results().size(), 10U);
    EXPECT_EQ(rig.pipeline().statistics().snapshot()[Stage::Source].dropped, 3U);
}

TEST_F(Camera, DamagedShortAndLostRawFramesAreEachCountedByBothGrabbers)
{
    for (const int padding : {0, 24}) {
        FakeCamera::Design design = rawCamera(V4L2_PIX_FMT_YUYV, noise(48, 64, CV_8UC2), padding);
        design.frame = [whole = design.frame(0)](unsigned sequence) {
            return Bytes(whole.begin(), whole.end() - (sequence == 4 ? 1000 : 0));
        };
        design.isMarkedDamaged = [](unsigned sequence) { return sequence == 0 || sequence == 2; };
        design.isLost = [](unsigned sequence) { return sequence == 6 || sequence == 7; };
        const FakeCamera camera(node(0), design);
        Rig rig(Rig::Batch, 6);
        EXPECT_EQ(rig.play("0").size(), 6U);
        const StatisticsSnapshot counts = rig.pipeline().statistics().snapshot();
        EXPECT_EQ(counts[Stage::Source].dropped, 2U) << "The very first frame does not count.";
        // If this computer is so busy that the buffers fill up, the gap is taken for that.
        EXPECT_EQ(counts.usb.dropped + counts[Stage::Pipeline].dropped, 2U);
    }
}

TEST_F(Camera, NoWarningHidesALaterOneInAJpeg)
{
    Bytes jpeg = jpegOf(0);
    jpeg.insert(jpeg.begin() + 20, {0x55, 0x55}); // These are stray bytes after the JFIF header.
    EXPECT_TRUE(sameImage(pixelsOf(decodeJpeg(frameOfJpeg(jpeg).image, ImagePool())),
                          cv::imdecode(jpegOf(0), cv::IMREAD_COLOR)));
    jpeg.erase(jpeg.end() - 900, jpeg.end() - 100);
    EXPECT_THROW(decodeJpeg(frameOfJpeg(jpeg).image, ImagePool()), CorruptFrame);
}

TEST_F(Camera, AJpegWhoseHeaderIsOddButWhosePixelsAreWholePlays)
{
    const Bytes clean = jpegOf(0);
    Bytes zeroScan = clean;
    ASSERT_EQ(std::exchange(std::ranges::search(zeroScan, Bytes{0xFF, 0xDA, 0, 12}).begin()[12], 0), 63);
    Bytes newerJfif = clean;
    newerJfif.at(11) = 2;
    Bytes unknownTransform{0xFF, 0xD8, 0xFF, 0xEE, 0, 14, 'A', 'd', 'o', 'b', 'e', 0, 100, 0, 0, 0, 0, 7};
    unknownTransform.insert(unknownTransform.end(), clean.begin() + 20, clean.end());
    for (Bytes jpeg : {zeroScan, newerJfif, unknownTransform}) {
        EXPECT_TRUE(sameImage(pixelsOf(decodeJpeg(frameOfJpeg(jpeg).image, ImagePool())),
                              cv::imdecode(clean, cv::IMREAD_COLOR)));
        jpeg.erase(jpeg.end() - 900, jpeg.end() - 100);
        EXPECT_THROW(decodeJpeg(frameOfJpeg(jpeg).image, ImagePool()), CorruptFrame);
    }
}

TEST_F(Camera, RawSensorsAreLeftOutWithOnePointerToLibcamera)
{
    FakeCamera::Design design = yuyvCamera();
    const FakeCamera webcam(node(2), design);
    design.name = "ipu6";
    design.moreCapabilities = V4L2_CAP_IO_MC;
    design.formats.front().streamError = EPIPE;
    const FakeCamera first(node(0), design);
    const FakeCamera second(node(1), design);

    EXPECT_THAT(listCameras(), testing::ElementsAre(testing::Field(&CameraInfo::path, node(2))));
    EXPECT_THAT(unlistedCameras(), testing::ElementsAre(HasSubstr("gst:libcamerasrc")));
    Rig rig(Rig::Batch);
    rig.play("0");
    EXPECT_THAT(rig.status().problem, HasSubstr("gst:libcamerasrc"));
}

TEST_F(Camera, ABrokenControlIsSteppedOverAndAForgottenOneIsSetAgain)
{
    FakeCamera::Design design = yuyvCamera();
    design.brokenControl = V4L2_CID_POWER_LINE_FREQUENCY;
    design.forgetsBrightness = true;
    FakeCamera camera(node(0), design);
    SourceSpec spec = resolveSource("0");
    spec.remembered["Fake Cam at usb-1"].controls = {{V4L2_CID_BRIGHTNESS, 7}};
    Rig rig(Rig::Live);
    rig.pipeline().open(openerFor(spec));

    std::vector<std::string> names;
    for (const CameraControl& control : rig.next()->frame.source->controls)
        names.push_back(control.name);
    EXPECT_THAT(names, testing::ElementsAre("Brightness", "Focus", "Focus, Automatic"));
    EXPECT_EQ(camera.control(V4L2_CID_BRIGHTNESS), 7);
}

TEST_F(Camera, ACameraThatReturnsWithoutItsModeGetsAnother)
{
    FakeCamera::Design design = yuyvCamera();
    std::optional<FakeCamera> camera(std::in_place, node(0), design);
    Rig rig(Rig::Live);
    rig.open("0");
    rig.next();
    camera.reset();
    ASSERT_TRUE(rig.reaches(SourceState::Waiting));
    design.formats.front().fps = 5;
    camera.emplace(node(0), design);
    EXPECT_EQ(formatMode(rig.ofNewFrame()->frame.source->mode), "64x48@5:YUYV");
    EXPECT_THAT(rig.status().notice, HasSubstr("without the mode 64x48@30:YUYV"));
}

TEST_F(Camera, AJpegWithoutHuffmanTablesDecodes)
{
    SKIP_WITHOUT_TEST_DATA();
    const std::string text = textOf(testData("files/mjpeg-no-huffman.jpg"));
    const Bytes jpeg(text.begin(), text.end());
    EXPECT_TRUE(sameImage(pixelsOf(decodeJpeg(frameOfJpeg(jpeg).image, ImagePool())),
                          cv::imdecode(jpeg, cv::IMREAD_COLOR)));
}

TEST_F(Camera, BusyForbiddenAbsentAndAWrongModeEachHaveTheirOwnMessage)
{
    const auto problemWith = [](const std::string& name, const std::string& mode = "") {
        Rig rig(Rig::Batch);
        rig.play(name, mode);
        return rig.status().problem;
    };
    FakeCamera camera(node(0), yuyvCamera());
    EXPECT_THAT(problemWith("4"), HasSubstr("video4 is not connected. Plug it in"));
    EXPECT_THAT(problemWith("0", "320x200"), HasSubstr("no mode 320x200. Try 64x48@30:YUYV"));
    camera.setBusy(true);
    EXPECT_THAT(problemWith("0"), HasSubstr("another program is using it"));

    std::filesystem::permissions(node(0), std::filesystem::perms::none);
    const int user = setfsuid(65534); // Root may open anything. For anyone else this does nothing.
    EXPECT_THAT(problemWith("0"), HasSubstr("usermod -aG video"));
    setfsuid(user);
}

TEST_F(Camera, ABusyCameraIsTakenOnceItIsFree)
{
    FakeCamera camera(node(0), yuyvCamera());
    camera.setBusy(true);
    Rig rig(Rig::Live);
    rig.clock().stop();
    rig.pipeline().open(openerFor(resolveSource("0")), false, true);
    ASSERT_TRUE(rig.reaches(SourceState::Waiting));
    for (int attempt = 0; attempt < 2; ++attempt)
        EXPECT_NEAR(rig.clock().skipNextWait(), 0.5, 1e-6) << "It must not spin.";
    camera.setBusy(false);
    EXPECT_TRUE(rig.clock().hurryUntil([&] { return rig.status().state == SourceState::Playing; }));
}

TEST_F(Camera, AStallIsReportedAndSurvived)
{
    FakeCamera camera(node(0), yuyvCamera());
    Rig rig(Rig::Live);
    rig.open("0");
    rig.next();
    camera.setStalled(true);
    ASSERT_TRUE(rig.clock().hurryUntil([&] { return rig.status().state == SourceState::Waiting; }));
    EXPECT_THAT(rig.status().problem, HasSubstr("has stalled"));
    camera.setStalled(false);
    rig.ofNewFrame();
    EXPECT_EQ(rig.status().reconnects, 1);
}

TEST_F(Camera, AReplugResumesTheSameCameraWithItsControlsInTheSameRecording)
{
    auto camera = std::make_unique<FakeCamera>(node(0), yuyvCamera());
    Rig rig(Rig::Batch);
    const auto recorder =
        std::make_shared<Recorder>(RecordingOptions{.path = "r.mkv", .live = false}, nullptr);
    rig.pipeline().attach(recorder);
    rig.open("0").setControls(
        {{V4L2_CID_BRIGHTNESS, 200}, {V4L2_CID_FOCUS_ABSOLUTE, 55}, {V4L2_CID_FOCUS_AUTO, 0}});
    ASSERT_TRUE(
        eventually([&] { return camera->control(V4L2_CID_FOCUS_ABSOLUTE) == 55 && !rig.results().empty(); }));

    camera.reset();
    ASSERT_TRUE(rig.reaches(SourceState::Waiting));
    FakeCamera::Design other = yuyvCamera();
    other.bus = "usb-2";
    const FakeCamera stranger(node(0), other);
    for (int attempt = 0; attempt < 4; ++attempt)
        rig.clock().skipNextWait();
    EXPECT_THAT(rig.status().problem, HasSubstr("Fake Cam is not connected"));

    camera = std::make_unique<FakeCamera>(node(6), yuyvCamera());
    const SharedResult resumed = rig.ofNewFrame();
    EXPECT_EQ(rig.status().info.name, node(6));
    EXPECT_EQ(camera->control(V4L2_CID_BRIGHTNESS), 200);
    EXPECT_EQ(camera->control(V4L2_CID_FOCUS_ABSOLUTE), 55);
    EXPECT_GT(resumed->frame.time, 1.2);

    rig.pipeline().stop();
    recorder->stop();
    recorder->wait();
    EXPECT_EQ(Footage("r.mkv").times().size(), rig.results().size());
}

TEST_F(Camera, ATakeKeepsItsJpegsAsTheyCame)
{
    const FakeCamera camera(node(0), {{{V4L2_PIX_FMT_MJPEG, 64, 48}}, jpegOf});
    Rig rig(Rig::Batch, 6);
    const auto recorder = std::make_shared<Recorder>(
        RecordingOptions{.path = "t.mkv", .kind = RecordingKind::Take, .live = false}, nullptr);
    rig.pipeline().attach(recorder);
    std::string sent;
    for (const SharedResult& result : rig.play("0"))
        sent.append(result->frame.image.jpeg->begin(), result->frame.image.jpeg->end());
    recorder->stop();
    recorder->wait();

    EXPECT_EQ(ffmpeg("-i t.mkv -c copy -f image2pipe -"), sent);
    EXPECT_TRUE(sameImage(viewOf(Rig(Rig::Batch).play("t.mkv").at(5), "sobel"),
                          viewOf(rig.results().at(5), "sobel")));
}

} // namespace
} // namespace kernelcam::test
