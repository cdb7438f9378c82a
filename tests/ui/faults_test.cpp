#include "support/requirements.h"
#include "window_support/driven_window.h"

#include <fmt/format.h>

// These test what goes wrong in a day at a booth.
namespace kernelcam::test {
namespace {

namespace fs = std::filesystem;

class Faults : public Sandbox {
protected:
    ~Faults() override { simulateCudaFault(CudaFault::None); }

    static void playOn(DrivenWindow& driven, int frames)
    {
        const auto count = [&] {
            return driven.studio().pipeline().statistics().snapshot()[Stage::Display].passed;
        };
        const std::uint64_t until = count() + frames;
        ASSERT_TRUE(driven.until([&] { return count() >= until; })) << driven.says("sourceState");
    }
};

TEST_F(Faults, AFailedAllocationAndAStickyErrorEachMoveARecordingToTheCpu)
{
    SKIP_WITHOUT_GPU();
    ASSERT_EQ(Engine().status().fallbackReason, "");
    DrivenWindow driven("scene:demo --record whole.mp4", "auto");
    const auto runsOn = [&](bool gpu) {
        return driven.shown([gpu](const Result& shown) { return shown.output.engine->onGpu == gpu; });
    };

    for (const auto& [fault, cause] : {std::pair{CudaFault::Allocation, "The GPU ran out of memory"},
                                       {CudaFault::Sticky, "The GPU failed while"}}) {
        runsOn(true);
        playOn(driven, 30);
        const auto start = SteadyClock::now();
        simulateCudaFault(fault);
        driven.press(Qt::Key_R); // Turned pictures need new memory.
        const SharedResult after = runsOn(false);
        RecordProperty(cause, fmt::format("{:.0f} ms", millisecondsSince(start)));
        EXPECT_FALSE(after->output.timings.gpuMs);
        EXPECT_TRUE(driven.until([&, text = cause] {
            return driven.grid().painter().overlay().lines().join('\n').contains(text);
        }));
        playOn(driven, 30);

        simulateCudaFault(CudaFault::None);
        driven.press(Qt::Key_E);
    }

    driven.studio().stop();
    const StatisticsSnapshot statistics = driven.studio().pipeline().statistics().snapshot();
    EXPECT_FALSE(driven.studio().recordings().anyFailed());
    EXPECT_EQ(statistics[Stage::Recorder].dropped, 0U);
    EXPECT_GE(framesIn("whole.mp4"), statistics[Stage::Pipeline].passed);
}

TEST_F(Faults, AFileThatIsDeletedWhileItPlaysGoesOnLooping)
{
    ffmpeg("-f lavfi -i testsrc2=s=64x48:r=50:d=0.2 clip.mp4");
    DrivenWindow driven("clip.mp4");
    driven.shown();
    fs::remove("clip.mp4");
    playOn(driven, 40);
}

TEST_F(Faults, ADeletedFileThatMustBeOpenedAgainToLoopIsReported)
{
    ffmpeg("-f lavfi -i testsrc2=s=64x48:r=50:d=0.2 raw.h264");
    DrivenWindow driven("raw.h264");
    driven.shown();
    fs::remove("raw.h264");
    EXPECT_TRUE(driven.comesToSay("sourceState", "'raw.h264': No such file"));
}

TEST_F(Faults, StillsThatAreDeletedAreSkippedUntilNoneIsLeft)
{
    fs::create_directory("stills");
    ffmpeg("-f lavfi -i testsrc2=s=64x48 -frames:v 5 stills/%d.png");
    DrivenWindow driven("stills --mode @50");
    driven.shown();
    fs::remove("stills/3.png");
    playOn(driven, 20);
    EXPECT_TRUE(driven.comesToSay("notice", "3.png"));

    fs::remove_all("stills");
    EXPECT_TRUE(
        driven.until([&] { return driven.studio().pipeline().sourceStatus().state == SourceState::Ended; }));
    driven.studio().player().open("scene:demo");
    driven.shownFrom("scene:demo");
}

TEST_F(Faults, TimestampsThatJumpBackNeitherStopThePictureNorSpoilItsRecording)
{
    const std::string part =
        "-f lavfi -i testsrc2=s=64x48:r=50:d=0.4 -c:v libx264 -f mpegts -output_ts_offset ";
    writeText("jumps.ts", ffmpeg(part + "500 -") + ffmpeg(part + "20 -") + ffmpeg(part + "0 -"));
    DrivenWindow driven("jumps.ts --record out.mkv --frames 60");
    ASSERT_TRUE(driven.until([&] { return driven.studio().isOver(); }));
    EXPECT_NEAR(driven.shown([](const Result& shown) { return shown.frame.time > 1.17; })->frame.time, 1.18,
                0.001);
    driven.studio().stop();

    const std::vector<double> times = Footage("out.mkv").times();
    EXPECT_GT(times.size(), 10U);
    EXPECT_EQ(std::ranges::adjacent_find(times, std::greater_equal()), times.end());
}

TEST_F(Faults, TwoWindowsRecordInTheSameSecondAndBothAreKept)
{
    DrivenWindow one("scene:demo --mode 64x48");
    DrivenWindow other("scene:flow --mode 64x48");
    for (DrivenWindow* driven : {&one, &other}) {
        driven->shown();
        driven->studio().store().change([](SavedState& state) { state.recording.videosFolder = "Videos"; });
    }
    for (DrivenWindow* driven : {&one, &other})
        driven->studio().recordings().toggle(driven->studio().onScreen());
    for (DrivenWindow* driven : {&one, &other}) {
        playOn(*driven, 10);
        driven->studio().stop();
        EXPECT_FALSE(driven->studio().recordings().anyFailed());
    }
    EXPECT_EQ(entriesIn("Videos"), 2);
    for (const fs::path& file : fs::directory_iterator("Videos"))
        EXPECT_GT(framesIn(file), 5);
}

} // namespace
} // namespace kernelcam::test
