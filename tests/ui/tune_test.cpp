#include "filters/convolve/convolve.h"
#include "filters/edges/edges.h"
#include "filters/ingest/ingest.h"
#include "filters/motion/motion.h"
#include "filters/registry.h"
#include "settings/preset_file.h"
#include "window_support/driven_window.h"

#include <QAccessible>
#include <QApplication>
#include <QClipboard>
#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusVirtualObject>
#include <QDoubleSpinBox>
#include <QInputDialog>
#include <QMenu>
#include <QTableWidget>
#include <QToolButton>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

namespace kernelcam::test {
namespace {

class Tuning : public Sandbox {
protected:
    Tuning() { ffmpeg("-f lavfi -i testsrc2=s=320x240 -frames:v 1 still.png"); }
};

Settings settingsOf(DrivenWindow& driven)
{
    return driven.studio().pipeline().settings();
}

void showsViews(DrivenWindow& driven, std::string_view names)
{
    driven.shown([&](const Result& shown) { return shown.visible == parseViews(names); });
}

void chooseFromTitle(DrivenWindow& driven, int tile, const QString& text, const QString& submenu = {})
{
    QMenu* menu = driven.window().findChildren<QToolButton*>("tileTitle").at(tile)->menu();
    Q_EMIT menu->aboutToShow();
    for (const QString& wanted : {submenu, text}) {
        for (QAction* action : wanted.isEmpty() ? QList<QAction*>() : menu->actions()) {
            if (action->text() == wanted && action->menu() != nullptr)
                menu = action->menu();
            else if (action->text() == wanted)
                action->trigger();
        }
    }
}

TEST_F(Tuning, EachDragIsOneStepToUndo)
{
    DrivenWindow driven("still.png");
    driven.drag("blur.sigma", 0.9);
    const Settings first = settingsOf(driven);
    driven.drag("blur.sigma", 0.2);
    const Settings second = settingsOf(driven);
    driven.press(Qt::Key_M);
    for (const Settings& expected : {second, first, Settings()}) {
        driven.press(Qt::Key_Z, Qt::ControlModifier);
        driven.shown([&](const Result& shown) { return *shown.settings == expected; });
    }
    driven.press(Qt::Key_Z, Qt::ControlModifier | Qt::ShiftModifier);
    EXPECT_TRUE(settingsOf(driven) == first);
    driven.press(Qt::Key_R);
    EXPECT_FALSE(driven.studio().tuner().canRedo());
}

TEST_F(Tuning, NudgesInQuickSuccessionAreOneStepToUndo)
{
    DrivenWindow driven("still.png");
    driven.clock().stop();
    const auto nudgeAfter = [&](double seconds) {
        driven.clock().advance(seconds);
        QTest::keyClick(&driven.find<QSlider>("sobel.gain"), Qt::Key_Right);
        return settingsOf(driven);
    };
    nudgeAfter(0);
    const Settings first = nudgeAfter(0.39);
    nudgeAfter(0.41);
    nudgeAfter(0.1);
    for (const Settings& expected : {first, Settings()}) {
        driven.studio().tuner().undo();
        EXPECT_TRUE(settingsOf(driven) == expected);
    }
}

TEST_F(Tuning, ANumberIsTypedResetOrLeftAutomatic)
{
    DrivenWindow driven("still.png --views mask");
    auto& slider = driven.find<QSlider>("motion.learning_rate");
    auto& box = *slider.parent()->findChild<QDoubleSpinBox*>();
    EXPECT_EQ(box.text(), "auto");
    box.selectAll();
    QTest::keyClicks(&box, "0.002");
    QTest::keyClick(&box, Qt::Key_Return);
    EXPECT_EQ(settingsOf(driven).number(motionRate), 0.002);
    EXPECT_FALSE(driven.find<QSlider>("mog2.history").isVisible());
    slider.parent()->findChild<QToolButton*>("reset")->click();
    EXPECT_EQ(settingsOf(driven).text(motionRate), "auto");
    for (const Param* param : allParams())
        EXPECT_TRUE(param->type != ParamType::Number || !param->unit.empty()) << param->key;
}

TEST_F(Tuning, WeightsAreChosenTypedResizedAndPasted)
{
    DrivenWindow driven("still.png");
    driven.press(Qt::Key_4, Qt::ControlModifier);
    const auto comesToBe = [&](const std::string& weights) {
        SharedResult result =
            driven.shown([&](const Result& shown) { return shown.settings->text(kernelWeights) == weights; });
        driven.settle();
        return result;
    };
    driven.choose("gallery", "Laplacian");
    comesToBe("0 1 0; 1 -4 1; 0 1 0");
    auto& table = driven.find<QTableWidget>("kernel.weights");
    table.setFocus();
    table.setCurrentCell(0, 2);
    driven.press(Qt::Key_2);
    QTest::keyClicks(driven.window().focusWidget(), "/3");
    driven.press(Qt::Key_Return);
    EXPECT_EQ(comesToBe("0 1 2/3; 1 -4 1; 0 1 0")->visible.size(), 4U);
    driven.choose("columns", "5");
    comesToBe("0 0 1 2/3 0; 0 1 -4 1 0; 0 0 1 0 0");

    QApplication::clipboard()->setText("k = np.array([[1, 0, −1],\n [2, 0, −2]])");
    driven.press(Qt::Key_V, Qt::ControlModifier);
    EXPECT_TRUE(driven.comesToSay("notice", "It has 2 rows of 3"));
    QApplication::clipboard()->setText("1\t0\t−1\r\n2\t0\t−2\r\n1\t0\t−1\r\n");
    driven.press(Qt::Key_V, Qt::ControlModifier);
    const SharedResult result = comesToBe("1 0 -1; 2 0 -2; 1 0 -1");
    cv::Mat expected;
    cv::Sobel(viewOf(result, "grey"), expected, CV_8U, 1, 0, 3, -1);
    EXPECT_TRUE(sameImage(viewOf(result, "kernel"), expected));
    EXPECT_EQ(table.item(1, 2)->text(), "-2");
}

TEST_F(Tuning, PresetsAreChosenSavedAndUndoneAndABadOneChangesNothing)
{
    DrivenWindow driven("still.png --set input.mirror=true --set threshold.level=9");
    const Settings before = settingsOf(driven);
    driven.choose("preset", "outlines");
    showsViews(driven, "source,blurred,sobel,canny");
    EXPECT_EQ(settingsOf(driven).number(blurSigma), 3);
    EXPECT_EQ(settingsOf(driven).text(findParam("threshold.level")), "128");
    EXPECT_TRUE(settingsOf(driven).isOn(inputMirror));

    const auto saveAs = [&](const QString& name) {
        driven.press(Qt::Key_S, Qt::ControlModifier | Qt::ShiftModifier);
        auto* dialog = dynamic_cast<QInputDialog*>(QApplication::activeModalWidget());
        ASSERT_NE(dialog, nullptr);
        dialog->setTextValue(name);
        dialog->accept();
    };
    saveAs("../escape");
    EXPECT_TRUE(driven.comesToSay("notice", "cannot be named '../escape'"));
    saveAs("<b>Mine & yours");
    EXPECT_TRUE(
        driven.until([&] { return driven.find<QComboBox>("preset").currentText() == "<b>Mine & yours"; }));
    saveAs("<B>MINE & yours");
    EXPECT_TRUE(driven.comesToSay("notice", "already"));
    const Settings saved = settingsOf(driven);

    driven.press(Qt::Key_Z, Qt::ControlModifier);
    showsViews(driven, "source,grey,blurred,sobel");
    writeText(presetFolder() / "bad.toml", "[sobel]\ngain = 2\n[blur]\nsigma = 11\n");
    driven.choose("preset", "bad");
    EXPECT_TRUE(driven.comesToSay(
        "notice", "bad.toml', line 4: blur.sigma cannot be '11'. Give a number from 0.1 to 10"));
    EXPECT_TRUE(settingsOf(driven) == before);
    driven.choose("preset", "<b>Mine & yours");
    EXPECT_TRUE(settingsOf(driven) == saved);
}

TEST_F(Tuning, TheCopiedCommandLineMakesTheSamePicture)
{
    std::filesystem::rename("still.png", "it's$(here).png");
    DrivenWindow driven("it's$(here).png --views kernel --set kernel.weights=1,-2,1 --set kernel.offset=99 "
                        "--set input.rotate=90 --set canny.low=3");
    const cv::Mat expected = viewOf(driven.shown(), "kernel");
    driven.press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
    const std::string command = QApplication::clipboard()->text().toStdString();
    EXPECT_THAT(command, Not(HasSubstr("canny")));
    const std::string path = "PATH=" + buildFolder().string();
    ASSERT_EQ(Child({"env", path, "/bin/sh", "-c", command}).wait().status, 0) << command;
    EXPECT_TRUE(sameImage(cv::imread("kernelcam.png", cv::IMREAD_UNCHANGED), expected));
}

TEST_F(Tuning, TheCopiedPythonMakesTheSamePictures)
{
    const std::string views =
        "--views "
        "source,grey,blurred,sobel,gradient-x,gradient-y,direction,threshold,canny,kernel,swap-rb,mask";
    for (const char* settings :
         {"",
          " --set blur.sigma=2.3 --set sobel.operator=scharr --set sobel.gain=0.37 --set threshold.auto=true "
          "--set threshold.input=sobel --set input.rotate=270 --set input.mirror=true",
          " --set blur.kind=box --set blur.size=7 --set sobel.operator=sobel5 --set sobel.norm=l1 --set "
          "sobel.gain=0.05 --set canny.low=90 --set canny.high=9 --set kernel.input=source --set "
          "kernel.weights=1/4,3,3/4 --set kernel.offset=-7"}) {
        std::filesystem::remove(savedStatePath());
        DrivenWindow driven("still.png " + views + settings);
        const SharedResult result = driven.shown();
        driven.press(Qt::Key_P, Qt::ControlModifier | Qt::ShiftModifier);
        writeText("copied.py", QApplication::clipboard()->text().toStdString());
        EXPECT_THAT(textOf("copied.py"), HasSubstr("Left out: mask"));
        const Outcome outcome = Child({python(), "copied.py", "still.png"}).wait();
        ASSERT_EQ(outcome.status, 0) << outcome.err;
        for (const View* view : std::span(result->visible).first(11)) {
            EXPECT_TRUE(
                sameImage(cv::imread("kernelcam-" + std::string(view->name) + ".png", cv::IMREAD_UNCHANGED),
                          viewOf(result, view->name), view->name == "direction" ? 1 : 0))
                << view->name << settings;
        }
    }
}

TEST_F(Tuning, TilesSettingsAndTheWindowAreRememberedButTheCommandLineWins)
{
    {
        DrivenWindow driven("still.png");
        driven.shown();
        chooseFromTitle(driven, 1, "Canny");
        showsViews(driven, "source,canny,blurred,sobel");
        chooseFromTitle(driven, 0, "Sobel");
        showsViews(driven, "sobel,canny,blurred,source");
        chooseFromTitle(driven, 2, "Remove this tile");
        showsViews(driven, "sobel,canny,source");
        chooseFromTitle(driven, 2, "Direction", "Add a tile");
        showsViews(driven, "sobel,canny,source,direction");
        driven.drag("blur.sigma", 1);
        driven.drag("sobel.gain", 1);
        driven.press(Qt::Key_2, Qt::ControlModifier);
        driven.press(Qt::Key_B, Qt::ControlModifier);
        driven.window().resize(700, 500);
    }
    DrivenWindow driven("--set sobel.gain=2");
    showsViews(driven, "blurred,gradient-x,gradient-y,direction");
    driven.shownFrom("still.png");
    EXPECT_EQ(settingsOf(driven).number(blurSigma), 10);
    EXPECT_EQ(settingsOf(driven).number(sobelGain), 2);
    EXPECT_EQ(driven.window().height(), 500);
    EXPECT_FALSE(driven.find<QWidget>("panel").isVisible());
    driven.press(Qt::Key_1, Qt::ControlModifier);
    showsViews(driven, "sobel,canny,source,direction");
}

TEST_F(Tuning, DamagedSavedSettingsAreSetAsideWithANotice)
{
    std::filesystem::create_directories(savedStatePath().parent_path());
    writeText(savedStatePath(),
              R"({"version": 1, "settings": "blur.sigma = 99", "layout": {"tiles": {"Edges": []}}})");
    DrivenWindow driven("still.png");
    showsViews(driven, "source,grey,blurred,sobel");
    EXPECT_TRUE(driven.comesToSay("notice", "state.json.unreadable"));
    EXPECT_THAT(textOf(savedStatePath().string() + ".unreadable"), HasSubstr("99"));
}

TEST_F(Tuning, EveryWorkspaceFitsASmallScreenAndEveryControlHasAName)
{
    DrivenWindow driven("scene:demo --mode 64x36");
    driven.window().resize(1280, 720);
    driven.press(Qt::Key_P);
    for (int number = 0; const Workspace& workspace : allWorkspaces()) {
        driven.press(static_cast<Qt::Key>(Qt::Key_1 + number++), Qt::ControlModifier);
        driven.shown([&](const Result& shown) { return shown.visible == workspace.views; });
        driven.settle();
        EXPECT_EQ(driven.window().size(), QSize(1280, 720));
        for (QWidget* widget : driven.window().findChildren<QWidget*>()) {
            if (!widget->isVisible() || (widget->focusPolicy() & Qt::TabFocus) == 0 ||
                widget->objectName().startsWith("qt_"))
                continue;
            const std::string which =
                widget->metaObject()->className() + (" " + widget->objectName()).toStdString();
            EXPECT_FALSE(QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name).isEmpty() &&
                         widget->accessibleName().isEmpty())
                << which;
            EXPECT_LE(widget->mapTo(&driven.window(), widget->rect().topRight()).x(), 1280) << which;
        }
    }
}

class ScreenSaver final : public QDBusVirtualObject {
public:
    QString introspect(const QString& /*path*/) const override { return {}; }

    bool handleMessage(const QDBusMessage& message, const QDBusConnection& connection) override
    {
        const bool inhibits = message.member() == "Inhibit";
        if (inhibits || message.arguments().value(0).toUInt() == cookie)
            holds += inhibits ? 1 : -1;
        return connection.send(inhibits ? message.createReply(cookie) : message.createReply());
    }

    static constexpr unsigned cookie = 42;
    std::atomic<int> holds = 0;
};

TEST_F(Tuning, PresentingHidesThePanelsAndTheCursorAndLikeRecordingKeepsTheScreenAwake)
{
    const std::string address = "unix:path=" + (folder() / "bus").string();
    const Child bus({"dbus-daemon", "--session", "--nofork", "--address=" + address});
    ASSERT_TRUE(eventually([] { return std::filesystem::exists("bus"); }));
    ScreenSaver saver;
    QDBusConnection desktop = QDBusConnection::connectToBus(QString::fromStdString(address), "desktop");
    ASSERT_TRUE(desktop.registerVirtualObject("/org/freedesktop/ScreenSaver", &saver) &&
                desktop.registerService("org.freedesktop.ScreenSaver"));

    DrivenWindow driven("scene:demo --mode 64x36");
    driven.shown();
    driven.press(Qt::Key_F11, Qt::ShiftModifier);
    EXPECT_TRUE(driven.until([&] { return saver.holds == 1; }));
    EXPECT_TRUE(driven.until([] { return QApplication::overrideCursor() != nullptr; }));
    driven.settle();
    EXPECT_EQ(driven.grid().geometry(), driven.window().rect());
    EXPECT_TRUE(driven.window().isFullScreen());
    QTest::mouseMove(driven.window().windowHandle(), {50, 60});
    EXPECT_EQ(QApplication::overrideCursor(), nullptr);
    driven.press(Qt::Key_Escape);
    EXPECT_TRUE(driven.until([&] { return saver.holds == 0 && driven.find<QWidget>("panel").isVisible(); }));
    for (const int holds : {1, 0}) {
        driven.press(Qt::Key_R, Qt::ControlModifier);
        EXPECT_TRUE(driven.until([&] { return saver.holds == holds; }));
    }
    QDBusConnection::disconnectFromBus("desktop");
}

} // namespace
} // namespace kernelcam::test
