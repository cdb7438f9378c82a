#include "app/recording.h"
#include "record/output_names.h"

#include <fmt/format.h>
#include <opencv2/imgcodecs.hpp>

namespace kernelcam::test {
namespace {

TEST_F(Recording, OneThatEndsOnAStandingPictureIsNotTakenForCutOff)
{
    for (const bool isTake : {true, false}) {
        const Path path = isTake ? "take.mkv" : "video.mkv";
        Rig rig(Rig::Live);
        record(rig, {.path = path, .kind = isTake ? RecordingKind::Take : RecordingKind::Tiles});
        Capture& capture = rig.open("scene:demo", "64x48@100");
        recordFor(0.2);
        capture.setPaused(true);
        ASSERT_TRUE(eventually([&] { return rig.status().hasHalted && rig.pipeline().isIdle(); }));
        rig.clock().advance(0.3);
        finish();
        EXPECT_GT(framesIn(path), 1);
    }
}

TEST_F(Recording, H264IsWhatPlayersNeedInBothContainersAtEveryQuality)
{
    for (const std::string ending : {".mp4", ".mkv"}) {
        std::uint64_t smaller = 0;
        for (const Quality quality : {Quality::Small, Quality::Standard, Quality::High}) {
            const std::string name = fmt::format("{}{}", static_cast<int>(quality), ending);
            Rig rig(Rig::Batch, 30);
            record(rig, {.path = name, .views = viewsNamed("source"), .quality = quality, .live = false});
            const cv::Mat last = viewOf(rig.play("scene:demo", "321x181@25").back());
            const RecordingStatus status = finish();
            EXPECT_THAT(status.encoder, HasSubstr("H.264"));
            EXPECT_GT(status.bytes, std::exchange(smaller, status.bytes));

            const Footage footage(name);
            EXPECT_EQ(
                footage.field("stream=codec_name,width,height,has_b_frames,pix_fmt,color_range,color_space"),
                "h264\n322\n182\n0\nyuv420p\ntv\nbt709");
            EXPECT_NEAR(footage.duration(), 1.2, 0.002);
            const std::vector<cv::Mat> frames = footage.frames();
            ASSERT_EQ(frames.size(), 30U);
            const cv::Mat decoded = frames.back()(cv::Rect(0, 0, 321, 181));
            EXPECT_GT(cv::PSNR(decoded, last), 25);
            EXPECT_LT(cv::norm(cv::mean(decoded) - cv::mean(last), cv::NORM_INF), 2.5)
                << "A wrong matrix shifts the colours.";
        }
    }
    EXPECT_THAT(textOf("0.mp4"), Not(HasSubstr("moof"))) << "A finished MP4 is not fragmented.";
}

TEST_F(Recording, LosslessFilesDecodeToTheExactPixels)
{
    for (const bool live : {false, true}) {
        Rig rig(Rig::Batch, 5);
        const std::string stem = live ? "live-" : "batch-";
        record(rig, {.path = stem + "{view}.mkv", .quality = Quality::Lossless, .live = live});
        const std::vector<SharedResult> results = rig.play("scene:demo", "161x91");
        EXPECT_EQ(finish().files.size(), 4U);
        for (const std::string& view : defaultViews()) {
            const cv::Mat expected = viewOf(results.back(), view);
            const Footage footage(stem + std::string(view) + ".mkv");
            EXPECT_TRUE(sameImage(footage.frames(expected.channels()).back(), expected)) << footage.file;
            EXPECT_EQ(footage.field("stream=pix_fmt") == "gray", expected.channels() == 1);
        }
    }
}

TEST_F(Recording, TiledViewsFit1080pAndAreLabelledOnlyOnRequest)
{
    const auto tiled = [this](const std::string& name, BurnIn burnIn) {
        Rig rig(Rig::Batch, 1);
        record(rig, {.path = name, .burnIn = burnIn, .live = false});
        rig.play("scene:demo", "1280x720");
        finish();
        return Footage(name).frames().at(0);
    };
    const cv::Mat plain = tiled("plain.mp4", {});
    EXPECT_EQ(plain.size(), cv::Size(1920, 1080));
    const cv::Rect title(960, 0, 60, 36);
    const cv::Rect timing(0, 504, 120, 36);
    const cv::Mat titled = tiled("titled.mp4", {.titles = true});
    EXPECT_FALSE(sameImage(titled(title), plain(title), 100));
    EXPECT_TRUE(sameImage(titled(timing), plain(timing), 100));
    EXPECT_FALSE(sameImage(tiled("timed.mp4", {.timing = true})(timing), plain(timing), 100));
}

TEST_F(Recording, AStillIsRecordedAtTrueSpeedAndAPauseLeavesNoGap)
{
    cv::imwrite("still.png", cv::Mat(48, 64, CV_8UC3, cv::Scalar::all(90)));
    Rig rig(Rig::Live);
    rig.open("still.png");
    rig.next();
    TestClock& clock = rig.clock();
    clock.stop();
    clock.advance(1);
    Recorder& recorder = record(rig, {.path = "r.mp4"});
    const auto hasRecorded = [&](double seconds) {
        return eventually([&] { return recorder.status().seconds > seconds; });
    };
    ASSERT_TRUE(hasRecorded(0));
    EXPECT_NEAR(clock.skipNextWait(), 0.4, 1e-6);
    ASSERT_TRUE(hasRecorded(0.4)) << "A standing picture is written again.";
    clock.advance(0.3);
    rig.set("sobel.gain=3");
    ASSERT_TRUE(hasRecorded(0.7));
    clock.advance(0.1);
    recorder.setPaused(true);
    clock.advance(3600);
    recorder.setPaused(false);
    clock.advance(0.3);
    finish();

    const Footage footage("r.mp4");
    EXPECT_NEAR(footage.duration(), 1.1, 0.002);
    EXPECT_THAT(footage.times(), testing::Pointwise(testing::DoubleNear(0.002), {0.0, 0.4, 0.7}));
}

TEST_F(Recording, ChangingViewsSourceAndSizeKeepsOneWholeFile)
{
    Rig rig(Rig::Live);
    record(rig, {.path = "r.mp4"});
    rig.open("scene:demo", "160x90");
    recordFor(0.2);
    rig.show("sobel");
    recordFor(0.2);
    rig.set("input.rotate=90");
    rig.open("scene:demo", "333x111");
    recordFor(0.5);
    const RecordingStatus status = finish();
    EXPECT_EQ(status.failure, "");
    const std::vector<cv::Mat> frames = Footage("r.mp4").frames();
    EXPECT_GE(frames.size(), rig.pipeline().statistics().snapshot()[Stage::Recorder].passed);
    EXPECT_EQ(frames.back().size(), cv::Size(320, 180));
    EXPECT_LT(cv::mean(frames.back().colRange(0, 100))[0], 3)
        << "An upright picture stands between black bars.";
    EXPECT_NEAR(Footage("r.mp4").duration(), status.seconds, 0.002);
}

TEST_F(Recording, ASlowEncoderDropsItsOwnFramesAndNeverThePictures)
{
    diskIsStuck = true;
    Rig rig(Rig::Live, 60);
    rig.clock().stop();
    const Recorder& recorder = record(rig, {.path = "r.mkv"});
    rig.open("scene:demo", "64x36@40");
    rig.next();
    ASSERT_TRUE(eventually([&] { return recorder.status().seconds > 0; }));
    constexpr std::size_t processed = 60;
    for (std::size_t frame = 1; frame < processed; ++frame) {
        rig.clock().skipNextWait();
        rig.next();
    }
    ASSERT_TRUE(eventually([&] { return rig.pipeline().finished(); }));
    const RecordingStatus status = finish();
    const StageCounts counts = rig.pipeline().statistics().snapshot()[Stage::Recorder];
    EXPECT_GT(status.dropped, 10U);
    EXPECT_EQ(counts.dropped, status.dropped);
    EXPECT_EQ(counts.passed + counts.dropped, processed);
    EXPECT_EQ(Footage("r.mkv").times().size(), counts.passed);
}

TEST_F(Recording, LowSpaceWarnsThenStopsCleanlyAndThePictureGoesOn)
{
    Rig rig(Rig::Live);
    const Recorder& recorder = record(rig, {.path = "r.mp4"});
    rig.open("scene:demo", "64x36");
    recordFor(0.3);
    EXPECT_EQ(recorder.status().warnings.size(), 0U);
    freeBytes = 400 << 20;
    recordFor(0.3);
    EXPECT_THAT(recorder.status().warnings, testing::ElementsAre(HasSubstr("low on space")));
    freeBytes = 100 << 20;
    ASSERT_TRUE(eventually([&] { return recorder.status().state == RecordingState::Finished; }));
    EXPECT_THAT(recorder.status().failure, HasSubstr("nearly full"));
    EXPECT_GT(Footage("r.mp4").duration(), 0.55);
    EXPECT_TRUE(rig.upcoming()->isNewFrame);
}

TEST_F(Recording, AViewThatGoesOrTurnsToColourIsWarnedOf)
{
    Rig rig(Rig::Live);
    rig.set("+soft=blur:grey");
    const Recorder& recorder =
        record(rig, {.path = "r.mkv", .views = {"soft"}, .quality = Quality::Lossless});
    rig.open("scene:demo", "64x36");
    recordFor(0.1);
    rig.set("soft.input=source");
    ASSERT_TRUE(eventually([&] { return recorder.status().warnings.size() == 1; }));
    rig.pipeline().setRequest({});
    ASSERT_TRUE(eventually([&] { return recorder.status().warnings.size() == 2; }));
    EXPECT_THAT(finish().warnings,
                testing::ElementsAre(HasSubstr("stays grey"), HasSubstr("no view 'soft'")));
    EXPECT_GT(framesIn("r.mkv"), 1);
}

TEST_F(Recording, DatedNamesNeverRepeat)
{
    std::set<Path> names;
    for (int i = 0; i < 3; ++i)
        writeText(*names.insert(datedPath(folder(), ".mp4")).first, "x");
    EXPECT_EQ(names.size(), 3U);
    EXPECT_THAT(names.begin()->filename().string(),
                testing::ContainsRegex("^Kernelcam 20..-..-.. ..\\...\\..."));
}

} // namespace
} // namespace kernelcam::test
