#include "app/recording.h"

#include <fmt/format.h>

namespace kernelcam::test {
namespace {

void expectSameCalls(const std::vector<SharedResult>& replayed, const std::vector<SharedResult>& live)
{
    std::size_t next = 0;
    for (const SharedResult& call : replayed) {
        // The recorder repeats a picture that stands still; such a call adds nothing.
        if (next > 0 && call->continuity == Continuity::Repeat && call->chain == live[next - 1]->chain &&
            call->visible == live[next - 1]->visible)
            continue;
        ASSERT_LT(next, live.size());
        const SharedResult& original = live[next++];
        EXPECT_EQ(call->continuity, original->continuity);
        ASSERT_EQ(call->visible, original->visible);
        EXPECT_TRUE(samePixels(call->frame.image, original->frame.image)) << "call " << next;
        for (const std::string& view : call->visible)
            EXPECT_TRUE(sameImage(viewOf(call, view), viewOf(original, view))) << "call " << next;
    }
    EXPECT_EQ(next, live.size());
}

TEST_F(Recording, ATakeReplaysEveryEventExactlyAndCanBeRetuned)
{
    ffmpeg("-f lavfi -i testsrc2=s=96x64:d=0.2 -colorspace bt709 clip.mp4 -frames:v 1 still.png");
    Rig rig(Rig::Live);
    record(rig, {.path = "take.mkv", .kind = RecordingKind::Take});
    rig.play("clip.mp4");
    rig.set("blur.sigma=3");
    rig.upcoming();
    rig.open("scene:demo", "75x41");
    recordFor(0.3);
    rig.set("+moving=motion:blurred");
    rig.show("sobel,moving");
    recordFor(0.1);
    rig.pipeline().restart({"moving"});
    recordFor(0.3);
    rig.show("sobel,grey");
    recordFor(0.1);
    rig.play("still.png");
    rig.set("input.mirror=true");
    ASSERT_TRUE(eventually([&] {
        const std::vector<SharedResult> live = rig.results();
        return live.back()->chain == chainOf({"input.mirror=true"}, live.back()->chain) &&
               rig.pipeline().statistics().snapshot()[Stage::Recorder].passed >= live.size();
    }));
    EXPECT_EQ(finish().failure, "");

    const std::vector<SharedResult> replayed = Rig(Rig::Batch).play("take.mkv");
    expectSameCalls(replayed, rig.results());
    EXPECT_GE(Footage("take.mkv").frames().size(), replayed.size())
        << "An ordinary player shows every frame, and the lead-ins too.";

    Rig retuned(Rig::Batch);
    retuned.set("sobel.gain=2");
    const std::vector<SharedResult> results = retuned.play("take.mkv");
    ASSERT_EQ(results.size(), replayed.size());
    for (std::size_t i = 0; i < results.size(); ++i)
        EXPECT_TRUE(results[i]->chain == chainOf({"sobel.gain=2"}, replayed[i]->chain));
}

TEST_F(Recording, ATakeHoldsEveryPixelFormatAtEvenAndOddSizes)
{
    for (const std::string format : {"gray", "bgr24", "yuyv422", "nv12", "yuv420p"}) {
        for (const std::string size : {"64x48", "34x17", "2x2"}) {
            const std::string name = format + size;
            SCOPED_TRACE(name);
            ffmpeg(fmt::format(
                "-f lavfi -i testsrc=d=0.12 -s {} -vf setsar=1 -aspect {} -pix_fmt {} -c:v rawvideo {}.nut",
                size, size.substr(0, size.find('x')) + ":" + size.substr(size.find('x') + 1), format, name));
            Rig rig(Rig::Batch);
            record(rig, {.path = name + ".mkv", .kind = RecordingKind::Take, .live = false});
            const std::vector<SharedResult> live = rig.play(name + ".nut");
            ASSERT_EQ(finish().failure, "");
            ASSERT_EQ(live.size(), 3U);
            expectSameCalls(Rig(Rig::Batch).play(name + ".mkv"), live);
        }
    }
}

TEST_F(Recording, ATakeRestartsTheFiltersAndStopsRatherThanSkips)
{
    diskIsStuck = true;
    Rig rig(Rig::Live);
    rig.open("scene:demo", "64x36@20");
    rig.next();
    const Recorder& recorder = record(rig, {.path = "take.mkv", .kind = RecordingKind::Take});
    ASSERT_TRUE(rig.clock().hurryUntil([&] { return !recorder.status().failure.empty(); }));
    EXPECT_THAT(finish().failure, HasSubstr("cannot keep up"));

    std::vector<SharedResult> live = rig.results();
    live.erase(live.begin(),
               std::ranges::find(live.begin() + 1, live.end(), Continuity::Fresh, &Result::continuity));
    live.resize(rig.pipeline().statistics().snapshot()[Stage::Recorder].passed);
    expectSameCalls(Rig(Rig::Batch).play("take.mkv"), live);
}

TEST_F(Recording, ADamagedTakeNeverGivesAWrongPixelOrLosesAFrameUnreported)
{
    Rig rig(Rig::Batch, 12);
    record(rig, {.path = "take.mkv", .kind = RecordingKind::Take, .live = false});
    const std::vector<SharedResult> truth = rig.play("scene:demo", "32x18");
    finish();
    const auto isSame = [](const SharedResult& one, const SharedResult& other) {
        return one->visible == other->visible && sameImage(viewOf(one), viewOf(other)) &&
               sameImage(viewOf(one, "sobel"), viewOf(other, "sobel"));
    };
    const std::string whole = textOf("take.mkv");
    cv::RNG random(18);
    int reported = 0;
    for (int trial = 0; trial < (isSanitized ? 30 : 300); ++trial) {
        // A third of the trials aim at the header, which is small. Half flip a bit, and half zero a stretch.
        std::string bytes = whole;
        const int at = random.uniform(0, trial % 3 == 0 ? 900 : static_cast<int>(bytes.size()));
        if (trial % 2 == 0)
            bytes[at] = static_cast<char>(bytes[at] ^ 1 << random.uniform(0, 8));
        else
            std::fill_n(&bytes[at], std::min<std::size_t>(1 << random.uniform(0, 13), bytes.size() - at),
                        '\0');
        writeText("damaged.mkv", bytes);
        Rig replay(Rig::Batch);
        const std::vector<SharedResult> results = replay.play("damaged.mkv");
        const SourceStatus status = replay.status();
        const bool isReported = !status.notice.empty() || !status.problem.empty();
        reported += isReported ? 1 : 0;
        EXPECT_TRUE(isReported || std::ranges::equal(results, truth, isSame))
            << "trial " << trial << " at " << at;
        for (const SharedResult& result : status.info.isTake ? results : std::vector<SharedResult>())
            EXPECT_TRUE(std::ranges::any_of(truth, std::bind_front(isSame, result))) << "trial " << trial;
    }
    EXPECT_GT(reported, 10);
}

TEST_F(Recording, ANewerTakeIsRefusedAndAReencodedOneIsOrdinaryVideo)
{
    Rig rig(Rig::Batch, 3);
    record(rig, {.path = "take.mkv", .kind = RecordingKind::Take, .live = false});
    rig.play("scene:demo", "64x36");
    finish();
    ffmpeg("-i take.mkv -c copy -metadata KERNELCAM_TAKE=3 newer.mkv -c:v libx264 plain.mkv");
    EXPECT_EQ(Rig(Rig::Batch).play("plain.mkv").size(), 3U);
    Rig refusing(Rig::Batch);
    refusing.play("newer.mkv");
    EXPECT_THAT(refusing.status().problem, HasSubstr("version '3'"));
}

} // namespace
} // namespace kernelcam::test
