#include "fake_camera/fake_camera.h"
#include "settings/preset_file.h"
#include "support/loopback_server.h"
#include "window_support/driven_window.h"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QDialogButtonBox>
#include <QDropEvent>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMimeData>
#include <QPushButton>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

namespace kernelcam::test {
namespace {

namespace fs = std::filesystem;

class Window : public Sandbox {
protected:
    Window() { ffmpeg("-f lavfi -i testsrc2=s=320x240:r=25:d=4 clip.mp4 -frames:v 1 still.png"); }

    std::unique_ptr<FakeCamera> plugIn(int number) const
    {
        return std::make_unique<FakeCamera>(
            folder() / "dev" / ("video" + std::to_string(number)),
            FakeCamera::Design{{{V4L2_PIX_FMT_GREY, 64, 48, 30, 64}, {V4L2_PIX_FMT_GREY, 32, 24, 30, 32}},
                               [](unsigned) { return FakeCamera::Bytes(3072, 200); },
                               "<b>Cam</b> & Co"});
    }

    // The clock stands still before and after, so the recording has just that length however busy the
    // computer is.
    static void recordFor(DrivenWindow& driven, double seconds)
    {
        driven.shown();
        driven.clock().stop();
        driven.press(Qt::Key_R, Qt::ControlModifier);
        driven.clock().advance(0.2);
        ASSERT_TRUE(driven.until([&] {
            return !driven.studio().recordings().status().value_or(RecordingStatus{}).files.empty();
        }));
        driven.clock().advance(seconds);
    }

    static Path onlyFileIn(const Path& place)
    {
        const std::vector<Path> files(fs::directory_iterator(place), {});
        EXPECT_EQ(files.size(), 1U);
        return files.at(0);
    }
};

TEST_F(Window, ShowsFourViewsOfOneFrameInTheirTrueShape)
{
    DrivenWindow driven("scene:demo --mode 1500x1000");
    const SharedResult result = driven.shown([](const Result& shown) { return shown.frame.time > 0; });
    const std::array names{"source", "grey", "blurred", "sobel"};
    for (std::size_t i = 0; i < names.size(); ++i) {
        const cv::Mat tile = driven.tileOnScreen(i);
        EXPECT_NEAR(tile.size().aspectRatio(), 1.5, 0.01);
        cv::Mat expected;
        cv::resize(viewOf(result, names[i]), expected, tile.size(), 0, 0, cv::INTER_AREA);
        if (expected.channels() == 1)
            cv::cvtColor(expected, expected, cv::COLOR_GRAY2BGR);
        EXPECT_TRUE(sameImage(tile, expected, 2)) << names[i];
    }
    EXPECT_TRUE(driven.until([&] { return !driven.grid().painter().overlay().lines().isEmpty(); }));
    EXPECT_THAT(driven.grid().painter().overlay().lines().join('\n').toStdString(),
                testing::ContainsRegex("^CPU .* ms\ncpu · .* fps · .* dropped"));
}

TEST_F(Window, ASliderChangesAStillAtOnce)
{
    DrivenWindow driven("still.png");
    const SharedResult before = driven.shown();
    const cv::Mat sharp = driven.tileOnScreen(2);
    driven.drag("blur.sigma", 1);
    const SharedResult after =
        driven.shown([](const Result& shown) { return numberIn(shown.chain, "blur.sigma") == 10; });

    cv::Mat expected;
    cv::GaussianBlur(viewOf(before, "grey"), expected, {}, 10);
    EXPECT_TRUE(sameImage(viewOf(after, "blurred"), expected));
    EXPECT_FALSE(sameImage(driven.tileOnScreen(2), sharp, 20));
    EXPECT_EQ(driven.find<QComboBox>("blur.kind").currentText(), "Gaussian");
    driven.choose("blur.kind", "None");
    EXPECT_FALSE(driven.find<QSlider>("blur.sigma").isVisible());
}

TEST_F(Window, KeysTurnThePictureAndPickOneView)
{
    DrivenWindow driven("still.png");
    cv::Mat expected;
    cv::transpose(viewOf(driven.shown(), "grey"), expected);
    for (const Qt::Key key : {Qt::Key_R, Qt::Key_M, Qt::Key_2})
        driven.press(key);
    EXPECT_TRUE(
        sameImage(viewOf(driven.shown([](const Result& shown) { return shown.visible.size() == 1; }), "grey"),
                  expected));
    EXPECT_TRUE(driven.until([&] { return !driven.find<QSlider>("sobel.gain").isVisible(); }));
    driven.press(Qt::Key_Escape);
    driven.shown([](const Result& shown) { return shown.visible.size() == 4; });
}

TEST_F(Window, WithNoCameraItOpensOnTheSceneAndThenListsOneThatComes)
{
    DrivenWindow driven("");
    driven.shownFrom("scene:demo");
    EXPECT_TRUE(driven.comesToSay("notice", "No camera was found"));
    auto camera = plugIn(0);
    driven.choose("source", "<b>Cam</b> & Co");
    driven.shownFrom("video0");
    driven.choose("source", "Demo scene");
    driven.shownFrom("scene:demo");
    camera.reset();
    EXPECT_TRUE(
        driven.until([&] { return driven.find<QComboBox>("source").findText("<b>Cam</b> & Co") < 0; }));
}

TEST_F(Window, ACamerasModeAndControlsAreRememberedAndReset)
{
    {
        const auto camera = plugIn(0);
        DrivenWindow driven("0");
        driven.choose("mode", "32×24 · 30 fps · GREY");
        driven.shown([](const Result& shown) { return shown.size().width == 32; });
        driven.drag("camera.Brightness", 1);
        driven.choose("camera.Power Line Frequency", "60 Hz");
        EXPECT_FALSE(driven.find<QSlider>("camera.Focus").isEnabled());
        driven.find<QCheckBox>("camera.Focus, Automatic").click();
        EXPECT_TRUE(driven.until([&] { return driven.find<QSlider>("camera.Focus").isEnabled(); }));
    }
    const auto camera = plugIn(4);
    DrivenWindow driven("");
    EXPECT_EQ(driven.shownFrom("video4")->size().width, 32);
    EXPECT_EQ(camera->control(V4L2_CID_BRIGHTNESS), 255);
    EXPECT_EQ(camera->control(V4L2_CID_POWER_LINE_FREQUENCY), 2);
    ASSERT_TRUE(
        driven.until([&] { return driven.window().findChild<QPushButton*>("resetCamera") != nullptr; }));
    driven.find<QPushButton>("resetCamera").click();
    EXPECT_TRUE(driven.until([&] { return driven.find<QSlider>("camera.Brightness").value() == 128; }));
}

TEST_F(Window, AnUnpluggedCameraIsDimmedUnderABannerAndItsRecordingGoesOn)
{
    auto camera = plugIn(0);
    DrivenWindow driven("0 --record r.mp4");
    driven.shown();
    camera.reset();
    ASSERT_TRUE(driven.comesToSay("sourceState", "<b>Cam</b> & Co is not connected"));
    EXPECT_THAT(driven.tileOnScreen(1).at<cv::Vec3b>(5, 5)[0],
                testing::AllOf(testing::Gt(30), testing::Lt(100)));
    camera = plugIn(2);
    const double resumedAt = driven.shownFrom("video2")->frame.time;
    EXPECT_TRUE(driven.until([&] { return driven.says("sourceState").empty(); }));
    driven.press(Qt::Key_R, Qt::ControlModifier);
    ASSERT_TRUE(driven.comesToSay("notice", "Saved"));
    EXPECT_GT(Footage("r.mp4").times().back(), resumedAt - 0.04);
}

TEST_F(Window, AFileIsPausedSoughtAndStepped)
{
    DrivenWindow driven("clip.mp4");
    driven.shown();
    driven.press(Qt::Key_Space);
    driven.drag("position", 0.755);
    const auto showsFrame = [&](int number) {
        driven.shown([number](const Result& shown) { return qRound(shown.frame.time * 25) == number; });
    };
    showsFrame(75);
    driven.press(Qt::Key_Left);
    showsFrame(74);
    driven.press(Qt::Key_Period);
    driven.press(Qt::Key_Right);
    showsFrame(76);
    driven.press(Qt::Key_Space);
    driven.shown([](const Result& shown) { return shown.frame.time < 2; }); // It loops.
}

TEST_F(Window, AButtonThatChangesBackDrawsNoNewIcon)
{
    DrivenWindow driven("clip.mp4");
    driven.shown();
    const auto& pause = driven.find<QAction>("pause");
    const auto iconOnceItSays = [&](const QString& text) {
        driven.press(Qt::Key_Space);
        EXPECT_TRUE(DrivenWindow::until([&] { return pause.text() == text; }));
        return pause.icon().cacheKey();
    };
    const qint64 frozen = iconOnceItSays("Play");
    EXPECT_NE(iconOnceItSays("Freeze"), frozen);
    EXPECT_EQ(iconOnceItSays("Play"), frozen);
}

TEST_F(Window, ANarrowRecordingStatusLeavesOutWholeParts)
{
    DrivenWindow driven("scene:demo --mode 64x36");
    driven.shown();
    auto& progress = driven.find<QLabel>("recordProgress");
    progress.setFixedWidth(progress.fontMetrics().horizontalAdvance("phone · 000 kB · Recording 0:00"));
    recordFor(driven, 1.2);
    ASSERT_TRUE(driven.comesToSay("recordProgress", "Recording 0:01"));
    EXPECT_THAT(driven.says("recordProgress"), testing::MatchesRegex("[0-9.]+ [A-Za-z]+ · Recording 0:01"));
    EXPECT_THAT(progress.toolTip().toStdString(), HasSubstr("no microphone"));
}

TEST_F(Window, FilesComeByDialogByDropAndFromTheRecentList)
{
    DrivenWindow driven("scene:demo --mode 64x36");
    driven.press(Qt::Key_O, Qt::ControlModifier);
    auto* dialog = driven.window().findChild<QFileDialog*>();
    ASSERT_NE(dialog, nullptr);
    dialog->findChild<QLineEdit*>("fileNameEdit")->setText(QString::fromStdString(folder() / "clip.mp4"));
    static_cast<QDialog*>(dialog)->accept();
    driven.shownFrom("clip.mp4");
    driven.settle();

    const auto drop = [&](const char* name) {
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(QString::fromStdString(folder() / name))});
        QDragEnterEvent enter(QPoint(50, 200), Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent event({50, 200}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(&driven.window(), &enter);
        QApplication::sendEvent(&driven.window(), &event);
    };
    drop("still.png");
    driven.shownFrom("still.png");
    writeText("<i>notes.mp4", "no video");
    drop("<i>notes.mp4");
    EXPECT_TRUE(driven.comesToSay("sourceState", "<i>notes.mp4' is not a video"));
    driven.choose("source", "clip.mp4");
    driven.shownFrom("clip.mp4");
}

TEST_F(Window, RecordsToTheVideosFolderWithTheChosenOptions)
{
    DrivenWindow driven("scene:demo --mode 160x90");
    auto& menu = driven.find<QMenu>("recordMenu");
    Q_EMIT menu.aboutToShow();
    for (QAction* action : menu.findChildren<QAction*>()) {
        if (action->text() == "Sobel only" || action->text() == "Matroska (H.264)")
            action->trigger();
    }
    recordFor(driven, 1.2);
    EXPECT_TRUE(driven.comesToSay("recordProgress", "MB · Recording 0:01"));
    EXPECT_THAT(driven.says("recordProgress"), HasSubstr("no microphone"));
    driven.press(Qt::Key_P, Qt::ControlModifier);
    EXPECT_TRUE(driven.comesToSay("recordProgress", "Paused"));
    driven.press(Qt::Key_R, Qt::ControlModifier);
    ASSERT_TRUE(driven.comesToSay("notice", "H.264"));

    const Path file = onlyFileIn("Videos");
    EXPECT_EQ(file.extension(), ".mkv");
    EXPECT_EQ(Footage(file).frames().back().size(), cv::Size(160, 90));
    EXPECT_TRUE(
        std::ranges::any_of(driven.window().findChildren<QPushButton*>("link"), [&](const QPushButton* link) {
            return link->isVisible() && link->text().toStdString() == file.filename();
        }));
}

TEST_F(Window, AnUnwritableFolderIsReportedBeforeRecordingStarts)
{
    DrivenWindow driven("still.png");
    driven.studio().store().change(
        [](SavedState& state) { state.recording.videosFolder = "clip.mp4/inside"; });
    driven.press(Qt::Key_R, Qt::ControlModifier);
    EXPECT_FALSE(driven.studio().recordings().status());
    EXPECT_TRUE(driven.comesToSay("notice", "Cannot create the folder 'clip.mp4/inside'"));
}

TEST_F(Window, SnapshotsAreFullSizeWithTheirSettings)
{
    DrivenWindow driven("still.png --set blur.sigma=3");
    const SharedResult result = driven.shown();
    driven.press(Qt::Key_S, Qt::ControlModifier);
    ASSERT_TRUE(driven.comesToSay("notice", "Saved the picture"));
    const Path file = onlyFileIn("Pictures");
    EXPECT_TRUE(sameImage(cv::imread(file, cv::IMREAD_GRAYSCALE)(cv::Rect(320, 240, 320, 240)),
                          viewOf(result, "sobel")));
    EXPECT_TRUE(presetFromFileOrName(file).chain == result->chain);

    driven.press(Qt::Key_C, Qt::ControlModifier);
    EXPECT_EQ(QApplication::clipboard()->image().size(), QSize(640, 480));
}

// The clock is stopped, so a window that waited for a source's time limit would never close.
TEST_F(Window, ClosesFromEveryStateWithoutWaitingForItsSource)
{
    const LoopbackServer silent([](const LoopbackServer::Connection& client) { client.fallSilent(); });
    const auto stalled = plugIn(0);
    stalled->setStalled(true);
    writeText("broken.mp4", "no video");
    std::shared_future<void> lastCapture;
    for (const auto& [text, state] : std::vector<std::pair<std::string, SourceState>>{
             {"scene:demo --mode 160x90 --record r.mp4", SourceState::Playing},
             {"scene:demo --mode 160x90@0.1", SourceState::Playing},
             {"still.png", SourceState::Ended},
             {"broken.mp4", SourceState::Failed},
             {"7", SourceState::Waiting},
             {"http://" + silent.address() + "/", SourceState::Opening},
             {"0", SourceState::Opening}}) {
        auto driven = std::make_unique<DrivenWindow>(text);
        const SourceState wanted = state;
        ASSERT_TRUE(driven->until([&] { return driven->studio().pipeline().sourceStatus().state == wanted; }))
            << text;
        driven->clock().stop();
        if (wanted == SourceState::Playing)
            driven->shown();
        ASSERT_TRUE(driven->until([&, name = text] { return name != "0" || stalled->isStreaming(); }));
        driven->clock().advance(0.45);
        lastCapture = driven->studio().pipeline().capture().threadEnd();
        driven->press(Qt::Key_Q, Qt::ControlModifier);
        EXPECT_FALSE(driven->window().isVisible());
    }
    EXPECT_GT(Footage("r.mp4").duration(), 0.4);

    // OpenCV would wait ten seconds for a camera's first frame, and the camera's thread is not held up by
    // that.
    EXPECT_EQ(lastCapture.wait_for(std::chrono::seconds(8)), std::future_status::ready);
    lastCapture.wait();
}

} // namespace
} // namespace kernelcam::test
