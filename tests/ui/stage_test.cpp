#include "bars/microphone_button.h"
#include "support/sound_server.h"
#include "window_support/driven_window.h"
#include <QAbstractItemView>
#include <QApplication>
#include <QClipboard>
#include <QDialog>
#include <QMenuBar>
#include <QScreen>
#include <QTextBrowser>
#include <QWindow>
#include <opencv2/imgcodecs.hpp>

namespace kernelcam::test {

namespace {

class Staging : public Sandbox {
protected:
    Staging() { ffmpeg("-f lavfi -i testsrc2=s=320x240:r=25:d=2 clip.mp4 -frames:v 1 still.png"); }

    static cv::Mat asBgr(const QImage& image)
    {
        QImage bgr = image.convertToFormat(QImage::Format_BGR888);
        return cv::Mat(bgr.height(), bgr.width(), CV_8UC3, bgr.bits(), bgr.bytesPerLine()).clone();
    }

    static void waitForSeconds(DrivenWindow& driven, double more)
    {
        const auto seconds = [&] {
            return driven.studio().recordings().status().value_or(RecordingStatus()).seconds;
        };
        const double wanted = seconds() + more;
        ASSERT_TRUE(driven.until([&] { return seconds() > wanted; }));
    }

    static std::vector<QRect> tilesInWindow(DrivenWindow& driven)
    {
        driven.settle();
        std::vector<QRect> places;
        for (const Presentation::Tile& tile : driven.grid().shown().tiles)
            places.push_back(driven.grid().frameOf(tile).place.toRect().translated(
                driven.grid().mapTo(&driven.window(), QPoint())));
        return places;
    }
};

TEST_F(Staging, ARecordingAsShownHasTheScreensPixelsEvenWhileThePictureStandsStill)
{
    if (QGuiApplication::primaryScreen()->size() != QSize(800, 800))
        GTEST_SKIP() << "This needs a screen of the recording's size, as the offscreen platform has.";
    DrivenWindow driven("still.png --as-shown --lossless --canvas 800x800 --record film.mkv --fullscreen");
    driven.shown();
    ASSERT_TRUE(driven.until([&] { return driven.grid().size() == QSize(800, 800); }));
    for (const Qt::Key key :
         {Qt::Key_H, Qt::Key_A, Qt::Key_P, Qt::Key_Plus, Qt::Key_Plus, Qt::Key_Plus, Qt::Key_Plus})
        driven.press(key);
    driven.studio().stage().change([](StageState& state) {
        state.caption = "<b>One pixel</b>";
        state.pointer = Pointer{1, {0.5, 0.5}};
        state.hasSpotlight = true;
    });
    driven.settle();
    waitForSeconds(driven, 0.6);
    EXPECT_THAT(driven.says("presentingMark"), HasSubstr("Recording"));
    QImage screen(800, 800, QImage::Format_RGB32);
    driven.grid().render(&screen, {}, {}, {});
    driven.studio().stop();
    EXPECT_TRUE(sameImage(Footage("film.mkv").frames().back(), asBgr(screen)));
}

TEST_F(Staging, NewUsersRecordTheStageAndOthersWhatTheyDidBefore)
{
    EXPECT_TRUE(SavedState().recording.asShown);
    writeText("old.json", R"({"version": 1, "recording": {"content": ""}})");
    std::string notice;
    EXPECT_FALSE(loadState("old.json", notice).recording.asShown);

    DrivenWindow driven("still.png");
    driven.shown();
    driven.press(Qt::Key_C, Qt::ControlModifier | Qt::AltModifier);
    EXPECT_EQ(QApplication::clipboard()->image().size(), QSize(1920, 1080));
    driven.press(Qt::Key_R, Qt::ControlModifier);
    waitForSeconds(driven, 0);
    driven.studio().stop();
    EXPECT_EQ(Footage(std::filesystem::directory_iterator("Videos")->path()).frames().back().size(),
              cv::Size(1280, 720));
}

TEST_F(Staging, NeitherAClickNorANoticeMovesAPictureAndTheOverlayCoversNone)
{
    DrivenWindow driven("still.png");
    driven.shown();
    const std::vector<QRect> before = tilesInWindow(driven);
    QTest::mouseClick(&driven.grid(), Qt::LeftButton, {}, driven.pointOf(3, {100, 220}));
    driven.studio().notices().tell({"Something happened."});
    ASSERT_TRUE(driven.comesToSay("notice", "Something"));
    EXPECT_EQ(tilesInWindow(driven), before);
    StagePainter& painter = driven.grid().painter();
    EXPECT_FALSE(painter.arithmeticPlace(driven.grid().shown()).contains(driven.pointOf(3, {100, 220})));

    driven.press(Qt::Key_T);
    driven.press(Qt::Key_P, Qt::ShiftModifier);
    driven.press(Qt::Key_Equal, Qt::ControlModifier);
    driven.settle();
    EXPECT_GT(painter.layout().unit, 14);
    for (const QRect part :
         {painter.layout().overlay, painter.layout().timings, painter.layout().arithmetic}) {
        EXPECT_FALSE(part.isEmpty());
        for (const Presentation::Tile& tile : driven.grid().shown().tiles)
            EXPECT_FALSE(driven.grid()
                             .frameOf(tile)
                             .place.adjusted(0, -2 * painter.layout().unit, 0, 0)
                             .intersects(part));
    }
}

TEST_F(Staging, KeysInFullScreenDoWhatIsExpectedOrSayWhyNot)
{
    DrivenWindow driven(
        "clip.mp4 --fullscreen --views canny,source --set blur.kind=gaussian --set blur.sigma=9");
    driven.shown();
    driven.freeze();
    EXPECT_EQ(driven.says("presentingMark"), "Frozen");
    driven.press(Qt::Key_F);
    driven.settle();
    EXPECT_EQ(driven.says("notice"), "") << "The audience sees only the stage.";
    EXPECT_EQ(driven.chain().text("engine.fuse"), "true");
    driven.press(Qt::Key_B);
    EXPECT_EQ(cv::norm(asBgr(driven.grid().grab().toImage())), 0);
    EXPECT_EQ(driven.window().findChild<QDialog*>(), nullptr);
    driven.press(Qt::Key_B);
    driven.press(Qt::Key_G);
    EXPECT_TRUE(driven.find<QWidget>("histogramPlot").isVisible());
    EXPECT_TRUE(driven.comesToSay("notice", "can be fused"));
    EXPECT_THAT(driven.says("place"), testing::MatchesRegex("frame [0-9]+"));

    driven.press(Qt::Key_1);
    driven.grid().setFocus();
    auto& list = driven.find<QComboBox>("blur.kind");
    list.showPopup();
    QTest::keyClick(list.view(), Qt::Key_Escape);
    EXPECT_FALSE(list.view()->isVisible());
    EXPECT_TRUE(driven.studio().arrangement().isAlone());
}

TEST_F(Staging, EveryKeyIsInAMenuAndOnlyStepsRepeat)
{
    DrivenWindow driven("still.png");
    driven.shown();
    EXPECT_TRUE(driven.until([&] { return driven.find<QLabel>("place").text() == "still.png · frame 0"; }));
    QList<QAction*> listed = driven.find<QMenuBar>("menuBar").actions();
    for (qsizetype i = 0; i < listed.size(); ++i)
        listed << (listed[i]->menu() != nullptr ? listed[i]->menu()->actions() : QList<QAction*>());
    std::set<std::string> repeating;
    QStringList keys;
    for (QAction* action : driven.window().findChildren<QAction*>()) {
        if (action->shortcut().isEmpty() || action->objectName() == "arrow")
            continue;
        EXPECT_TRUE(listed.contains(action)) << action->text().toStdString();
        keys << action->shortcut().toString();
        if (action->autoRepeat())
            repeating.insert(action->objectName().toStdString());
    }
    EXPECT_EQ(keys.removeDuplicates(), 0);
    EXPECT_THAT(repeating, testing::ElementsAre("nudge", "pan", "redo", "stepBack", "stepForward", "undo",
                                                "wipe", "zoomIn", "zoomOut"));

    Q_EMIT driven.grid().customContextMenuRequested(driven.pointOf(1, {9, 9}));
    const QList<QAction*> offered = driven.find<QMenu>("pictureMenu").actions();
    (*std::ranges::find(offered, "Show alone", &QAction::text))->trigger();
    driven.find<QMenu>("pictureMenu").close();
    driven.shown([](const Result& shown) { return shown.visible == Views{"grey"}; });
    driven.find<QAction>("manual").trigger();
    EXPECT_THAT(driven.find<QTextBrowser>("manual").toPlainText().toStdString(),
                testing::AnyOf(HasSubstr("what a GPU does"), HasSubstr("not installed")));
    driven.find<QAction>("keys").trigger();
    const QList<QLabel*> labels = driven.find<QDialog>("keyList").findChildren<QLabel*>();
    for (const char* gesture : {"Right click", "Ctrl+1 … 6", "Ctrl+K"})
        EXPECT_EQ(std::ranges::count(labels, gesture, &QLabel::text), 1) << gesture;
}

TEST_F(Staging, TheLastSecondsPlayOnFromARewoundPlaceAndAreSavedByOneKey)
{
    DrivenWindow driven("scene:demo --mode 160x90@30 --views grey");
    ASSERT_TRUE(driven.until([&] { return driven.studio().player().status().framesKept > 20; }));
    driven.freeze();
    const int kept = driven.studio().player().status().framesKept;
    const std::uint64_t newest = driven.shown()->frame.number;
    driven.press(Qt::Key_H, Qt::ControlModifier);
    ASSERT_TRUE(driven.comesToSay("notice", "Saved"));
    EXPECT_EQ(framesIn(std::filesystem::directory_iterator("Videos")->path()), kept);

    driven.studio().player().rewind(15);
    driven.shown([&](const Result& shown) { return shown.frame.number == newest - 15; });
    driven.clock().stop();
    driven.press(Qt::Key_Space);
    const SharedResult resumed = driven.shown([&](const Result& shown) {
        if (shown.frame.number == newest - 15)
            driven.clock().advance(0.002);
        return shown.frame.number != newest - 15;
    });
    EXPECT_LT(resumed->frame.number, newest - 10);
    driven.press(Qt::Key_End);
    EXPECT_TRUE(driven.until([&] { return driven.studio().player().status().framesBack == 0; }));
}

class StagingWithSound : public Staging, public testing::WithParamInterface<const char*> {};
INSTANTIATE_TEST_SUITE_P(, StagingWithSound, everySoundServer);

TEST_P(StagingWithSound, AMicrophoneIsOffUntilChosenAndCanBeMutedAndUnplugged)
{
    SKIP_WITHOUT_SOUND_SERVERS();
    SoundServer server(GetParam());
    DrivenWindow driven("still.png");
    driven.shown();
    auto& button = static_cast<MicrophoneButton&>(driven.find<QToolButton>("microphone"));
    EXPECT_FALSE(driven.studio().sound().isOn());
    DrivenWindow::clickMenu(button, "Lapel");
    ASSERT_TRUE(driven.until([&] { return button.level() > 0.8; }));
    driven.studio().recordings().start({.path = "talk.mp4"});
    waitForSeconds(driven, 0.7);
    driven.press(Qt::Key_M, Qt::ControlModifier);
    waitForSeconds(driven, 0.7);
    driven.press(Qt::Key_M, Qt::ControlModifier);
    waitForSeconds(driven, 0.7);
    server.unplug();
    EXPECT_TRUE(driven.comesToSay("notice", "The picture is still recorded"));
    waitForSeconds(driven, 0.7);
    server.plugIn();
    EXPECT_TRUE(driven.comesToSay("notice", "is being heard now"));
    ASSERT_TRUE(
        driven.until([&] { return button.level() > 0.8; })); // The tone's player may be slow to start.
    waitForSeconds(driven, 0.7);
    driven.studio().stop();

    // Only a stretch of a quarter of a second counts, so that a busy computer's hiccups do not.
    std::string pattern;
    for (const double level : loudnessOf("talk.mp4"))
        pattern += level > 0.1 ? 'T' : '_';
    EXPECT_THAT(pattern, testing::ContainsRegex("T{25}.*_{25}.*T{25}.*_{25}.*T{25}"));
    EXPECT_NEAR(static_cast<double>(pattern.size()) / 100, Footage("talk.mp4").duration(), 0.1);
}

// Qt learns its screens only as it starts, so this test runs itself again with two.
TEST_F(Staging, WithTwoMonitorsTheAudienceGetsTheBareStage)
{
    if (QGuiApplication::screens().size() < 2) {
        writeText("screens.json",
                  R"({"screens": [{"name": "desk", "x": 0, "y": 0, "width": 1500, "height": 900},
                                                  {"name": "wall", "x": 1500, "y": 0, "width": 1280, "height": 720}]})");
        const Outcome outcome = Child({"env", "-u", "GTEST_TOTAL_SHARDS", "-u", "GTEST_SHARD_INDEX",
                                       "KERNELCAM_TEST_PLATFORM=offscreen:configfile=screens.json",
                                       buildFolder() / "ui_tests", "--gtest_filter=*WithTwoMonitors*"})
                                    .wait();
        EXPECT_THAT(outcome.out, HasSubstr("[  PASSED  ] 1 test"));
        return;
    }
    DrivenWindow driven("still.png");
    driven.shown();
    driven.press(Qt::Key_F11);
    auto& audience = static_cast<ViewGrid&>(driven.find<QWidget>("audience"));
    ASSERT_TRUE(driven.until([&] { return audience.isFullScreen() && audience.shown().tiles.size() == 4; }));
    EXPECT_NE(audience.screen(), driven.window().screen());
    EXPECT_TRUE(driven.find<QWidget>("panel").isVisible());
    driven.press(Qt::Key_B);
    EXPECT_EQ(cv::norm(asBgr(audience.grab().toImage())), 0);
    EXPECT_GT(cv::norm(driven.tileOnScreen(0)), 0);
    EXPECT_THAT(driven.says("presentingMark"), HasSubstr("blank"));
    driven.press(Qt::Key_B);

    const QScreen* wall = audience.screen();
    driven.press(Qt::Key_F11, Qt::ShiftModifier);
    ASSERT_TRUE(driven.until([&] { return driven.window().isFullScreen(); }));
    driven.press(Qt::Key_F11, Qt::ShiftModifier);
    EXPECT_TRUE(
        driven.until([&] { return driven.window().isFullScreen() && driven.window().screen() == wall; }));
}

} // namespace

} // namespace kernelcam::test
