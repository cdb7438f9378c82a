#include "record/recorder.h"
#include "support/rig.h"

// These test the filters that remember earlier frames, in the pipeline.
namespace kernelcam::test {
namespace {

class Remembering : public Sandbox {};

std::string judgementOf(const SharedResult& result)
{
    if (result->scores.empty())
        return {};
    const Reading& reading = result->scores.back().reading;
    return fmt::format(fmt::runtime(reading.quantity->wording), reading.value);
}

TEST_F(Remembering, TheScenesTruthsAgreeWithTheirPictures)
{
    for (const auto& [scene, view, verdict] : {std::tuple{"scene:motion", "mask", "F (0\\.9[0-9]|1\\.00)"},
                                               {"scene:flow", "flow", "error 0\\.[0-9]+ px"}}) {
        Rig rig(Rig::Live);
        rig.show(view);
        rig.set("motion.patience=20");
        rig.open(scene, isSanitized ? "320x180@10" : "320x180@100");
        ASSERT_TRUE(eventually([&] { return rig.upcoming()->frame.time > (isSanitized ? 3 : 1.2); }));
        EXPECT_TRUE(eventually([&, pattern = verdict] {
            return testing::Value(judgementOf(rig.upcoming()), testing::MatchesRegex(pattern));
        })) << judgementOf(rig.upcoming());
    }
}

TEST_F(Remembering, ATakeReplaysRewindingAndHiddenModelsExactly)
{
    Rig live(Rig::Live, {}, 8 << 20);
    Pipeline& pipeline = live.pipeline();
    const std::string both = "mask-fgd,background,flow";
    live.show(both);
    const auto take = std::make_shared<Recorder>(
        RecordingOptions{.path = "take.mkv", .kind = RecordingKind::Take}, nullptr);
    pipeline.attach(take);
    Capture& capture = live.open("scene:flow", "96x64@30");
    const auto playFor = [&](double seconds) {
        const double until = live.upcoming()->frame.time + seconds;
        ASSERT_TRUE(eventually([&] { return live.upcoming()->frame.time > until; }));
    };
    playFor(0.3);
    live.show("source", both);
    playFor(0.1);
    live.show("source");
    playFor(0.2);
    live.show(both);
    capture.rewind(5);
    ASSERT_TRUE(eventually([&] { return live.results().back()->frame.previous != nullptr; }));
    live.set("flow.warps=1");
    ASSERT_TRUE(eventually([&] { return numberIn(live.results().back()->chain, "flow.warps") == 1; }));
    capture.setPaused(false);
    playFor(0.2);
    pipeline.stop();
    take->stop();
    take->wait();

    const std::vector<SharedResult> original = live.results();
    ASSERT_GE(std::ranges::count(original, Continuity::Repeat,
                                 [](const auto& result) { return result->continuity; }),
              2);
    std::vector<SharedResult> replayed = Rig(Rig::Batch).play("take.mkv");
    const auto same = [](const SharedResult& one, const SharedResult& other) {
        return one->visible == other->visible &&
               std::ranges::all_of(one->visible, [&](const std::string& view) {
                   return samePixels(one->picture(view), other->picture(view));
               });
    };
    auto next = replayed.begin(); // It may also hold repeats of a picture that stood still.
    for (const SharedResult& result : original) {
        next = std::find_if(next, replayed.end(),
                            [&](const SharedResult& candidate) { return same(result, candidate); });
        ASSERT_NE(next, replayed.end()) << "at " << result->frame.time;
    }
}

TEST_F(Remembering, AModelsMemoryGoesWithItsMethodItsStepOrItsSource)
{
    if (isSanitized)
        GTEST_SKIP() << "A sanitizer's own memory would be counted.";
    Engine engine({.backend = Backend::Cpu});
    const Image frame = ImagePool().acquire({1920, 1080});
    const auto residentWith = [&](const char* setting, const char* views,
                                  Continuity continuity = Continuity::Next) {
        engine.process(frame, chainOf({setting}), viewsNamed(views), continuity);
        engine.process(frame, chainOf({setting}), viewsNamed(views));
        return residentMib();
    };
    const double without = residentWith("motion.method=fgd", "grey");
    const double withFgd = residentWith("motion.method=fgd", "mask");
    EXPECT_GT(withFgd, without + 90);
    EXPECT_LT(withFgd, without + 200) << "Slots that are not in use must not be touched.";
    EXPECT_LT(residentWith("motion.method=gmg", "mask"), without + 50);
    EXPECT_GT(residentWith("+other=motion", "other"), without + 50);
    EXPECT_LT(residentWith("motion.method=gmg", "grey"), without + 50);
    EXPECT_GT(residentWith("motion.method=gmg", "mask-fgd"), without + 90);
    EXPECT_LT(residentWith("motion.method=gmg", "grey", Continuity::Fresh), without + 20);
}

} // namespace
} // namespace kernelcam::test
