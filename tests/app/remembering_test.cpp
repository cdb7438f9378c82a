#include "filters/flow/flow.h"
#include "filters/registry.h"
#include "record/recorder.h"
#include "support/rig.h"

// Filters that remember, in the pipeline.
namespace kernelcam::test {
namespace {

class Remembering : public Sandbox {};

std::string judgementOf(const SharedResult& result)
{
    return result->output.report.readouts.empty() ? "" : result->output.report.readouts.back().text;
}

TEST_F(Remembering, TheScenesTruthsAgreeWithTheirPictures)
{
    for (const auto& [scene, view, verdict] : {std::tuple{"scene:motion", "mask", "F (0\\.9[0-9]|1\\.00)"},
                                               {"scene:flow", "flow", "error 0\\.[0-9]+ px"}}) {
        Rig rig(Rig::Live);
        rig.pipeline().setViews(parseViews(view));
        rig.pipeline().edit({parseAssignment("motion.patience=20")});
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
    const Views both = parseViews("mask-fgd,background,flow");
    pipeline.setViews(both);
    const auto take =
        std::make_shared<Recorder>(RecordingOptions{.path = "take.mkv", .isTake = true}, nullptr);
    pipeline.attach(take);
    Capture& capture = live.open("scene:flow", "96x64@30");
    const auto playFor = [&](double seconds) {
        const double until = live.upcoming()->frame.time + seconds;
        ASSERT_TRUE(eventually([&] { return live.upcoming()->frame.time > until; }));
    };
    playFor(0.3);
    pipeline.setViews(parseViews("source"), both);
    playFor(0.2);
    pipeline.setViews(both);
    capture.rewind(5);
    ASSERT_TRUE(eventually([&] { return live.results().back()->frame.previous != nullptr; }));
    pipeline.edit({{&flowWarps, 1.0}});
    ASSERT_TRUE(eventually([&] { return live.results().back()->settings->number(flowWarps) == 1; }));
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
        return one->visible == other->visible && std::ranges::all_of(one->visible, [&](const View* view) {
                   return samePixels(one->picture(*view), other->picture(*view));
               });
    };
    auto next = replayed.begin(); // It may also hold repeats of a picture that stood still.
    for (const SharedResult& result : original) {
        next = std::find_if(next, replayed.end(),
                            [&](const SharedResult& candidate) { return same(result, candidate); });
        ASSERT_NE(next, replayed.end()) << "at " << result->frame.time;
    }
}

TEST_F(Remembering, AModelsMemoryGoesWithItsMethod)
{
    if (isSanitized)
        GTEST_SKIP() << "A sanitizer's own memory would be counted.";
    Engine engine({.backend = Backend::Cpu});
    const Image frame = ImagePool().acquire({1920, 1080});
    Settings settings;
    const auto residentWith = [&](const char* assignment, const char* views) {
        settings.apply(Assignments{parseAssignment(assignment)});
        for (int i = 0; i < 2; ++i)
            engine.process(frame, settings, parseViews(views));
        return residentMib();
    };
    const double without = residentWith("motion.method=fgd", "grey");
    const double withFgd = residentWith("motion.method=fgd", "mask");
    EXPECT_GT(withFgd, without + 90);
    EXPECT_LT(withFgd, without + 200) << "Slots that are not in use must not be touched.";
    EXPECT_LT(residentWith("motion.method=gmg", "mask"), without + 50);
    EXPECT_GT(residentWith("motion.method=gmg", "mask-fgd"), without + 90);
    EXPECT_LT(residentWith("motion.method=gmg", "grey"), without + 20);
}

} // namespace
} // namespace kernelcam::test
