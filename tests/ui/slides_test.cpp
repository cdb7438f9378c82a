#include "chain/preset_store.h"
#include "show/show_file.h"
#include "window_support/driven_window.h"
#include <QAction>
#include <QLineEdit>
#include <QListWidget>

namespace kernelcam::test {

namespace {

class Talks : public Sandbox {
protected:
    Talks() { ffmpeg("-f lavfi -i testsrc2=s=320x240:r=25:d=4 clip.mp4"); }

    static const StageState& stageOf(DrivenWindow& driven) { return driven.studio().stage().state(); }
};

TEST_F(Talks, TheTourIsGivenWithOneKeyAndLeavesTheUsersOwnChainAsItWas)
{
    {
        DrivenWindow driven("--show tour --mode 320x180 --set blur.sigma=2");
        const Slides tour = loadShow("tour");
        for (const Slide& slide : tour) {
            const SharedResult result = driven.shownAsEdited();
            EXPECT_EQ(stageOf(driven).caption, slide.caption);
            EXPECT_EQ(result->visible, slide.views.value_or(result->visible));
            EXPECT_EQ(result->output.firstRefusal(), nullptr);
            driven.press(Qt::Key_PageDown);
        }
        EXPECT_EQ(driven.studio().show().current() + 1, std::ssize(tour));
        EXPECT_EQ(driven.says("notice"), "");
    }
    DrivenWindow driven("clip.mp4");
    EXPECT_EQ(driven.shown()->visible, defaultViews());
    EXPECT_EQ(driven.chain().text("blur.sigma"), "2");
}

TEST_F(Talks, WhatASlideLeavesOutStaysAndGoingBackUndoesWhatCameLater)
{
    writeText("talk.toml", "[[slide]]\nsource = 'clip.mp4'\nframe = 30\n[[slide]]\nzoom = 40\nprobe = [200, "
                           "100]\npreset = 'outlines'\ncaption = 'Two'\n[[slide]]\nviews = ['sobel']");
    DrivenWindow driven("--show talk.toml");
    driven.shown([](const Result& shown) { return shown.frame.number == 30 && shown.frame.whilePaused; });
    driven.press(Qt::Key_PageDown);
    driven.studio().editor().set("sobel.gain", "7");
    driven.press(Qt::Key_Period);
    driven.press(Qt::Key_Right);
    EXPECT_EQ(driven.studio().show().current(), 1) << "The first key after a blank screen only ends that.";
    driven.press(Qt::Key_Right);
    EXPECT_EQ(driven.shownAsEdited()->visible, Views{"sobel"});
    EXPECT_EQ(driven.chain().text("sobel.gain"), "7");
    EXPECT_EQ(stageOf(driven).caption, "Two");
    ASSERT_TRUE(
        driven.until([&] { return driven.grid().accessibleDescription().startsWith("x 200, y 100"); }));
    EXPECT_NEAR(driven.grid().shown().tiles.front().crop.x, 196.5, 0.01);

    driven.press(Qt::Key_PageUp);
    driven.press(Qt::Key_Up);
    EXPECT_TRUE(driven.shownAsEdited()->chain == Chain());
    EXPECT_TRUE(stageOf(driven).viewport == Viewport() && stageOf(driven).caption.empty() &&
                !stageOf(driven).showsArithmetic);
}

TEST_F(Talks, AddedSlidesKeepTheirMomentsAndSurviveReorderingAndARestart)
{
    cv::Mat frozen;
    {
        DrivenWindow driven("scene:demo --mode 160x90 --add soft=blur --set input.mirror=true");
        driven.shown([](const Result& shown) { return shown.frame.number > 3; });
        driven.freeze();
        frozen = viewOf(driven.shown(), "soft");
        driven.press(Qt::Key_A);
        driven.press(Qt::Key_D, Qt::ControlModifier);
        QTest::keyClicks(driven.window().focusWidget(), "Frozen");
        QTest::keyClick(&driven.find<QLineEdit>("slideCaption"), Qt::Key_Return);
        driven.press(Qt::Key_A);
        driven.studio().editor().usePreset(builtInPreset("classic"));
        driven.studio().player().open("clip.mp4");
        driven.studio().player().setPaused(true);
        driven.studio().player().seek(2);
        driven.shown(
            [](const Result& shown) { return shown.frame.number == 50 && shown.size().width == 320; });
        driven.press(Qt::Key_D, Qt::ControlModifier);
        driven.find<QAction>("slideUp").trigger();
    }
    DrivenWindow driven("scene:flow --mode 64x48");
    EXPECT_EQ(driven.find<QListWidget>("slides").item(1)->text(), "2  Frozen");
    driven.press(Qt::Key_PageDown);
    EXPECT_FALSE(
        driven.shown([](const Result& shown) { return shown.frame.number == 50 && shown.frame.whilePaused; })
            ->comparison);
    driven.press(Qt::Key_PageDown);
    const SharedResult result = driven.shown([](const Result& shown) {
        return shown.comparison && shown.size().width == 160 && shown.has("soft");
    });
    EXPECT_TRUE(sameImage(viewOf(result, "soft"), frozen));

    driven.studio().show().deck().saveAs("saved.toml");
    ASSERT_TRUE(driven.comesToSay("notice", "Saved the show"));
    EXPECT_EQ(loadShow("saved.toml").size(), 2U);
}

TEST_F(Talks, AStrangersCodeWaitsForConsent)
{
    writeText("talk.toml",
              "[[slide]]\nviews = ['k']\n[slide.chain.k]\nfilter = 'code'\n"
              "text = '__global__ void k(const uchar3* in, uchar3* out, int width, int height) {}'");
    DrivenWindow driven("clip.mp4 --show talk.toml");
    EXPECT_NE(driven.shownAsEdited()->output.firstRefusal(), nullptr);
    EXPECT_TRUE(driven.until([&] { return driven.find<QWidget>("runCode").isVisible(); }));
}

TEST_F(Talks, ATimedLastSlideLeadsBackToTheFirstAndAnUpdatedSlideKeepsItsTime)
{
    writeText("loop.toml", "[[slide]]\ncaption = 'One'\n[[slide]]\ncaption = 'Two'\nseconds = 1000");
    DrivenWindow driven("clip.mp4 --show loop.toml");
    SlideShow& show = driven.studio().show();
    driven.press(Qt::Key_PageDown);
    show.update(*driven.shown());
    EXPECT_EQ(show.deck().slides().at(1).seconds, 1000);
    driven.press(Qt::Key_PageDown);
    EXPECT_EQ(stageOf(driven).caption, "One");
}

TEST_F(Talks, AKioskLoopsIsLockedAndStartsAgainOnceItIsLeftAlone)
{
    writeText("booth.toml", "[[slide]]\ncaption = 'One'\nseconds = 1000\n[[slide]]\ncaption = 'Two'\npreset "
                            "= 'outlines'\nseconds = 1000");
    {
        DrivenWindow driven("clip.mp4 --show booth.toml --kiosk");
        driven.shown();
        for (const char* caption : {"Two", "One", "Two"}) {
            driven.clock().advance(1001);
            ASSERT_TRUE(driven.until([&] { return stageOf(driven).caption == caption; }));
        }
        for (const Qt::Key key : {Qt::Key_Q, Qt::Key_O, Qt::Key_R, Qt::Key_B, Qt::Key_S})
            driven.press(key, Qt::ControlModifier);
        for (const Qt::Key key :
             {Qt::Key_F11, Qt::Key_Escape, Qt::Key_Escape, Qt::Key_Plus, Qt::Key_M, Qt::Key_Space})
            driven.press(key);
        EXPECT_TRUE(driven.window().isVisible() && driven.window().isFullScreen() &&
                    !driven.find<QWidget>("panel").isVisible());
        EXPECT_FALSE(driven.studio().recordings().status());
        EXPECT_EQ(stageOf(driven).viewport.zoom, 2);

        driven.clock().advance(61);
        ASSERT_TRUE(driven.until(
            [&] { return stageOf(driven).caption == "One" && stageOf(driven).viewport.zoom == 1; }));
        EXPECT_TRUE(driven.chain() == Chain());
        EXPECT_FALSE(driven.studio().player().status().paused);
    }
    EXPECT_FALSE(std::filesystem::exists(savedStatePath()));
}

} // namespace

} // namespace kernelcam::test
