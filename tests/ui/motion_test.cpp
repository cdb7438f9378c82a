#include "display/probing.h"
#include "ui/inspecting.h"

#include <QCheckBox>
#include <QPushButton>
#include <fmt/format.h>

namespace kernelcam::test {
namespace {

using testing::ContainsRegex;

TEST_F(Inspecting, AModelCountsItsTrainingWhichNeitherFreezingNorOneViewAloneDisturbs)
{
    DrivenWindow driven("scene:motion --mode 160x90@60 --preset motion --set motion.method=gmg --set "
                        "gmg.training_frames=1000");
    const auto learnt = [](const Result& result) {
        const StepReport* report = result.output.reportOf("motion");
        return report == nullptr ? 0 : report->status.framesLearnt;
    };
    driven.shown([&](const Result& shown) { return learnt(shown) > 10; });
    driven.press(Qt::Key_1);
    driven.shown([&](const Result& shown) { return shown.visible.size() == 1 && learnt(shown) > 20; });
    driven.press(Qt::Key_0);
    driven.freeze();
    const std::int64_t frozenAt = learnt(*driven.shown());
    EXPECT_THAT(readouts(*driven.shown(), "mask"), HasSubstr(" of 1000 · 0.0% moving"));
    driven.press(Qt::Key_Left);
    driven.drag("gmg.threshold", 0);
    EXPECT_EQ(learnt(*driven.shown(
                  [](const Result& shown) { return numberIn(shown.chain, "gmg.threshold") < 0.1; })),
              frozenAt);
    driven.find<QPushButton>("restartButton").click();
    driven.shown([&](const Result& shown) { return learnt(shown) == 1; });
}

TEST_F(Inspecting, FourMethodsStandSideBySideWithTheirTimesAndScores)
{
    DrivenWindow driven("scene:motion --mode 160x90@120 --set gmg.training_frames=30");
    driven.visit("Methods");
    const SharedResult result =
        driven.shown([](const Result& shown) { return shown.visible.size() == 5 && shown.frame.time > 1; });
    for (const char* view : {"mask-mog", "mask-mog2", "mask-gmg", "mask-fgd"})
        EXPECT_THAT(readouts(*result, view),
                    ContainsRegex("^CPU [0-9.]+ ms · .*% moving · F [01]\\.[0-9]+$"));
    EXPECT_TRUE(driven.until([&] { return driven.find<QSlider>("fgd.tolerance").isVisible(); }));
    EXPECT_FALSE(driven.find<QComboBox>("motion.method").isVisible());
}

TEST_F(Inspecting, FlowRunsForwardsOnAFrozenOrRewoundFrameAndIsProbed)
{
    ffmpeg("-f lavfi -i "
           "color=gray:s=800x96,noise=alls=90,gblur=sigma=1.5,trim=end_frame=1,loop=99:1,setpts=N/25/"
           "TB,crop=128:96:2*n:0 -c:v ffv1 pan.mkv");
    for (const auto& [source, truth] :
         {std::pair{"scene:flow --mode 320x180", cv::Vec2f(-2, 1)}, {"pan.mkv", cv::Vec2f(-2, 0)}}) {
        std::filesystem::remove(savedStatePath());
        DrivenWindow driven(source);
        driven.shown([](const Result& shown) { return shown.frame.time > 0.3; });
        driven.freeze();
        driven.visit("Flow");
        driven.press(Qt::Key_P);
        double time = 1e9;
        for (int step = 0; step < 3; ++step) {
            const SharedResult result = driven.shown([&](const Result& shown) {
                return shown.frame.time < time && shown.output.find("flow-vectors") != nullptr;
            });
            const auto flow = pixelsOf(*result->output.find("flow-vectors")).at<cv::Vec2f>(20, 30);
            if (step > 0) { // The first pair may have had a frame dropped between them.
                EXPECT_LT(cv::norm(flow - truth), 0.2) << source << " " << flow;
            }
            EXPECT_LT(flow[0], -1.5);
            EXPECT_EQ(valueAt(*result, "flow", {30, 20}),
                      fmt::format("u {:+.2f}  v {:+.2f}", flow[0], flow[1]));
            EXPECT_EQ(readouts(*result, "flow").find("error ") != std::string::npos,
                      result->frame.truth != nullptr);
            time = result->frame.time;
            driven.press(Qt::Key_Left);
        }
    }
}

TEST_F(Inspecting, FlowThatIsTooSlowLiveIsLoweredAndSaysSo)
{
    DrivenWindow driven("scene:flow --views flow --mode 160x90");
    EXPECT_EQ(numberIn(driven.shown([](const Result& shown) { return shown.frame.time > 0.3; })->chain,
                       "flow.resolution"),
              100);
    driven.setPassTime(0.1);
    const SharedResult result =
        driven.shown([](const Result& shown) { return numberIn(shown.chain, "flow.resolution") < 100; });
    EXPECT_THAT(readouts(*result, "flow"), HasSubstr("% resolution, to keep up"));
    EXPECT_EQ(numberIn(driven.chain(), "flow.resolution"), 100);

    driven.freeze();
    EXPECT_EQ(numberIn(driven.shown()->chain, "flow.resolution"), 100) << "A frozen frame is in no hurry.";
    driven.press(Qt::Key_Period);
    EXPECT_TRUE(driven.shown([](const Result& shown) { return shown.isNewFrame; })->loweredSteps.empty());
    driven.press(Qt::Key_Space);
    driven.shown([](const Result& shown) { return !shown.loweredSteps.empty(); });

    driven.setPassTime(0.001);
    const auto resolution = [&] { return numberIn(driven.shown()->chain, "flow.resolution"); };
    EXPECT_TRUE(driven.clock().hurryUntil([&] { return resolution() == 100; }))
        << "It is never raised again.";
}

TEST_F(Inspecting, OnAPausedFileAModelOutlivesASeekAnotherWorkspaceAndPinning)
{
    ffmpeg("-f lavfi -i testsrc2=s=96x64:r=100:d=60 clip.mp4");
    DrivenWindow driven("clip.mp4 --views mask,background");
    driven.shown([](const Result& shown) { return shown.frame.time > 0.3; });
    driven.freeze();
    const cv::Mat learnt = viewOf(driven.shown(), "background");

    driven.drag("position", 0.9);
    EXPECT_TRUE(sameImage(
        viewOf(driven.shown([](const Result& shown) { return shown.frame.time > 50; }), "background"),
        learnt));
    driven.visit("Edges");
    driven.shownAsEdited();
    driven.studio().arrangement().show({"mask", "background"}, driven.chain());
    const cv::Mat mask = viewOf(driven.shownAsEdited(), "mask");
    EXPECT_GT(cv::countNonZero(mask == 0), mask.total() / 4);

    driven.press(Qt::Key_A);
    driven.drag("mog2.threshold", 1);
    const SharedResult compared = driven.shownAsEdited();
    EXPECT_TRUE(sameImage(pixelsOf(*compared->output.pinned.find("mask")), mask));
    EXPECT_TRUE(sameImage(viewOf(compared, "background"), learnt));
}

TEST_F(Inspecting, AfterASeekOnAPausedFileTheFlowIsThatPairs)
{
    ffmpeg("-f lavfi -i "
           "color=gray:s=800x96,noise=alls=90,gblur=sigma=1.5,trim=end_frame=1,loop=299:1,setpts=N/25/"
           "TB,crop=128:96:2*n:0 -c:v ffv1 pan.mkv");
    DrivenWindow driven("pan.mkv");
    driven.shown();
    driven.freeze();
    driven.press(Qt::Key_P);

    // The first seek comes before the flow is on screen.
    for (const double seconds : {8.0, 4.0, 10.0}) {
        driven.studio().player().seek(seconds);
        driven.shown([&](const Result& shown) { return std::abs(shown.frame.time - seconds) < 0.001; });
        driven.visit("Flow");
        driven.shown([](const Result& shown) {
            const cv::Mat flow = shown.output.find("flow-vectors") != nullptr
                                     ? pixelsOf(*shown.output.find("flow-vectors"))
                                     : cv::Mat();
            return !flow.empty() && cv::norm(flow.at<cv::Vec2f>(20, 30) - cv::Vec2f(-2, 0)) < 0.2;
        });
    }
}

TEST_F(Inspecting, AMasksPixelIsExplainedByItsModesAndASettingThatActsLaterSaysSo)
{
    DrivenWindow driven("still.png --views mask");
    driven.shown();
    QTest::mouseClick(&driven.grid(), Qt::LeftButton, {}, driven.pointOf(0, {100, 60}));
    const Arithmetic& strip = driven.grid().painter().arithmetic();
    ASSERT_TRUE(
        driven.until([&] { return strip.steps().size() == 1 && strip.steps()[0].grids.size() == 3; }));
    const auto colour = cv::imread("still.png").at<cv::Vec3b>(60, 100);
    EXPECT_THAT(strip.steps()[0].grids[0].values, testing::ElementsAre(colour[2], colour[1], colour[0]));
    EXPECT_THAT(strip.steps()[0].grids[2].values, testing::ElementsAre(0));

    const auto& note =
        *driven.find<QSlider>("mog2.history").parent()->parent()->findChild<QLabel*>("stepNote");
    driven.drag("mog2.history", 0.9);
    EXPECT_TRUE(note.isVisible());
    driven.drag("mog2.threshold", 0.9);
    EXPECT_FALSE(note.isVisible());
}

} // namespace
} // namespace kernelcam::test
