#include "common/mat.h"
#include "cpu/threads.h"
#include "display/presenter.h"
#include "fake_camera/fake_camera.h"
#include "pipeline/history.h"
#include "record/recorder.h"
#include "settings/saved_state.h"
#include "source/scene/harbour.h"
#include "support/programs.h"
#include "support/rig.h"

#include <malloc.h>

namespace kernelcam::test {
namespace {

class Pipelines : public Sandbox {};

struct CallingSink final : ResultSink {
    explicit CallingSink(std::function<void(const SharedResult&)> callback) : call(std::move(callback)) {}
    void consume(const SharedResult& result) override { call(result); }
    std::function<void(const SharedResult&)> call;
};

// Holds up the pipeline after each result, until the source has delivered that many more frames, or all of
// them.
void slowDown(Rig& rig, std::uint64_t framesPerResult, std::uint64_t frames)
{
    rig.pipeline().attach(std::make_shared<CallingSink>([=, &rig](const SharedResult&) {
        const auto count = [&](Stage stage) { return rig.pipeline().statistics().snapshot()[stage].passed; };
        const std::uint64_t wanted = std::min(frames, count(Stage::Pipeline) * framesPerResult + 1);
        EXPECT_TRUE(eventually([&] { return count(Stage::Source) >= wanted; }));
    }));
}

TEST_F(Pipelines, LiveTheNewestFrameWinsAndEveryDropIsCounted)
{
    Rig rig(Rig::Live, 40);
    slowDown(rig, 10, 40);
    const std::vector<SharedResult> results = rig.play("scene:demo", "64x36@200");
    const StatisticsSnapshot statistics = rig.pipeline().statistics().snapshot();
    EXPECT_LT(results.size(), 40U);
    EXPECT_EQ(statistics[Stage::Pipeline].dropped, 40 - results.size());
    EXPECT_NEAR(results.back()->frame.time, 39 / 200.0, 1e-9);
}

TEST_F(Pipelines, AFileIsPacedByItsTimestampsAndDoesNotRaceAfterAHoldUp)
{
    Rig rig(Rig::Live);
    rig.clock().stop();
    rig.open("scene:demo", "64x36@10");
    const TimePoint start = rig.next()->moment;
    for (int frame = 1; frame <= 3; ++frame) {
        EXPECT_NEAR(rig.clock().skipNextWait(), 0.1, 1e-6);
        EXPECT_NEAR(millisecondsBetween(start, rig.next()->moment), 100 * frame, 1e-3);
    }
    rig.clock().advance(60);
    EXPECT_NEAR(rig.clock().skipNextWait(), 0.1, 1e-6);
    EXPECT_LT(rig.results().back()->frame.time, 0.7);
}

TEST_F(Pipelines, AFreshStartOutlivesTheFrameThatWasOvertaken)
{
    std::atomic<bool> held = true;
    Rig rig(Rig::Live);
    rig.pipeline().attach(
        std::make_shared<CallingSink>([&](const SharedResult&) { eventually([&] { return !held; }); }));
    rig.open("scene:demo", "64x36@1");
    rig.next();
    rig.open("scene:flow", "64x36@200");
    EXPECT_TRUE(
        eventually([&] { return rig.pipeline().statistics().snapshot()[Stage::Pipeline].dropped > 5; }));
    held = false;
    const SharedResult first = rig.next();
    EXPECT_GT(first->frame.time, 0);
    EXPECT_EQ(first->continuity, Continuity::Fresh);
}

TEST_F(Pipelines, ATakeSkipsNothingEvenLive)
{
    Rig writer(Rig::Batch, 20);
    const auto take = std::make_shared<Recorder>(
        RecordingOptions{.path = "take.mkv", .kind = RecordingKind::Take, .live = false}, nullptr);
    writer.pipeline().attach(take);
    writer.play("scene:demo", "64x36@500");
    take->stop();
    take->wait();

    Rig rig(Rig::Live);
    slowDown(rig, 1, 20);
    EXPECT_EQ(rig.play("take.mkv").size(), 20U);
}

TEST_F(Pipelines, FramesThatTheScreenNeverGetsAreCounted)
{
    Rig rig(Rig::Batch, 5);
    rig.pipeline().attach(
        std::make_shared<Presenter>(&rig.pipeline().statistics(), [] {})); // It has no area.
    rig.play("scene:demo", "64x36");
    EXPECT_EQ(rig.pipeline().statistics().snapshot()[Stage::Display].dropped, 4U);
}

TEST(LargeFrames, AreDrawnKeptAndScaledInBandsAsOnOneThread)
{
    const Frame frame{ImagePool().acquire({2561, 1441, PixelFormat::Bgr})};
    const Harbour harbour({2561, 1441});
    const auto scaled = [](const cv::Mat& picture) {
        const Rendering::Tile tile{"", Crop::whole({2561, 1441}), {0, 0, {361, 203}}};
        return pixelsOf(renderOnCpu({tile.place.size, {tile}}, std::array{asImageView(picture)}, {}));
    };
    harbour.draw(7, asMat(frame.image));
    History history(64 << 20);
    history.keep(frame);
    const cv::Mat inBands = scaled(asMat(frame.image));

    const auto limit = limitCpuThreads(1);
    const cv::Mat whole(1441, 2561, CV_8UC3);
    harbour.draw(7, whole);
    EXPECT_TRUE(sameImage(pixelsOf(history.revisit(0, ImagePool(), {}).image), whole));
    EXPECT_TRUE(sameImage(inBands, scaled(whole)));
}

TEST_F(Pipelines, BatchDropsNothingAndTheSceneIsAFunctionOfTheFrameNumber)
{
    Rig rig(Rig::Batch, 20);
    slowDown(rig, 1, 20);
    const std::vector<SharedResult> results = rig.play("scene:demo", "161x91@1000");
    ASSERT_EQ(results.size(), 20U);
    const cv::Mat direct(91, 161, CV_8UC3, cv::Scalar::all(99));
    Harbour({161, 91}).draw(19, direct);
    EXPECT_TRUE(sameImage(viewOf(results[19]), direct));
    EXPECT_FALSE(sameImage(viewOf(results[0]), direct));
}

TEST_F(Pipelines, AnEditRepeatsAStillWithoutCountingIt)
{
    ffmpeg("-f lavfi -i testsrc2=s=64x48 -frames:v 1 still.png");
    Rig rig(Rig::Live);
    rig.open("still.png");
    const SharedResult before = rig.next();
    rig.set("blur.sigma=4");
    const SharedResult after = rig.next();
    EXPECT_EQ(after->continuity, Continuity::Repeat);
    EXPECT_FALSE(sameImage(viewOf(after, "blurred"), viewOf(before, "blurred")));
    EXPECT_EQ(rig.pipeline().statistics().snapshot()[Stage::Pipeline].passed, 1U);
}

TEST_F(Pipelines, SwitchingSourceTwoHundredTimesNeitherLeaksNorHangs)
{
    ffmpeg("-f lavfi -i testsrc2=s=320x240:d=1 clip.mp4 -frames:v 1 still.png");
    writeText("broken.mp4", "no video");
    const FakeCamera camera(folder() / "dev/video0", {{{V4L2_PIX_FMT_GREY, 64, 48, 30, 64}},
                                                      [](unsigned) { return FakeCamera::Bytes(3072); }});
    std::atomic<int> freshFrames = 0;
    Pipeline pipeline({.engine = {.backend = Backend::Cpu}});
    pipeline.attach(std::make_shared<CallingSink>(
        [&](const SharedResult& result) { freshFrames += result->continuity == Continuity::Fresh ? 1 : 0; }));

    const auto switchSources = [&](int switches) {
        constexpr std::array names{"clip.mp4", "0", "broken.mp4", "scene:demo", "still.png"};
        std::vector<std::shared_future<void>> threads;
        for (int i = 0; i < switches; ++i) {
            const int before = freshFrames;
            threads.push_back(
                pipeline.open(openerFor(resolveSource(names.at(i % names.size())))).threadEnd());
            if (i % 3 != 0) { // The rest are cancelled while they open.
                EXPECT_TRUE(eventually([&] { return freshFrames > before || pipeline.finished(); }));
            }
        }
        EXPECT_TRUE(eventually([&] { return pipeline.finished(); }));
        threads.pop_back(); // The last source is still open.
        for (const auto& thread : threads)
            thread.wait();
    };
    switchSources(30);
    const int descriptors = entriesIn("/proc/self/fd");
    const int threads = entriesIn("/proc/self/task");
    const std::size_t heapBytes = mallinfo2().uordblks;
    switchSources(200);
    EXPECT_TRUE(eventually([&] { return entriesIn("/proc/self/task") <= threads; }));
    EXPECT_LE(entriesIn("/proc/self/fd"), descriptors);
    EXPECT_LT(mallinfo2().uordblks, heapBytes + 500000);
}

TEST_F(Pipelines, SavedStateRoundTripsAndADamagedOneIsSetAside)
{
    SavedState state{"cam",
                     {"/a é.mp4"},
                     {{"cam", {parseMode("640x480@7.5:YUYV"), {{9963776, -3}}}}},
                     {RecordFormat::Take, Quality::High, "sobel", {true, true}, "/v", "/p"},
                     false};
    state.chain = chainOf({"+soft=blur", "soft.sigma=3", "sobel.input=soft"});
    state.layout = {{"Edges", {{"Edges", {"soft", "sobel"}}}}, {"Motion"}};
    state.remember({.kind = SourceKind::Stream, .name = "rtsp://cam/secret-path"});
    EXPECT_EQ(state.lastSource, "cam");
    saveState("state.json", state);
    std::string notice;
    EXPECT_TRUE(loadState("state.json", notice) == state);

    writeText("state.json", R"({"version": 1, "loop": )");
    EXPECT_TRUE(loadState("state.json", notice) == SavedState{});
    EXPECT_THAT(notice, HasSubstr("state.json.unreadable"));
    EXPECT_THAT(textOf("state.json.unreadable"), HasSubstr("loop"));
}

} // namespace
} // namespace kernelcam::test
