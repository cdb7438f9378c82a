#include "settings/preset_file.h"
#include "ui/tuning.h"

#include <QAccessible>
#include <QApplication>
#include <QClipboard>
#include <QDoubleSpinBox>
#include <QMenu>
#include <QTableWidget>
#include <QToolButton>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

namespace kernelcam::test {
namespace {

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
    const Chain first = driven.chain();
    driven.drag("blur.sigma", 0.2);
    const Chain second = driven.chain();
    driven.press(Qt::Key_M);
    for (const Chain& expected : {second, first, Chain()}) {
        driven.press(Qt::Key_Z, Qt::ControlModifier);
        driven.shown([&](const Result& shown) { return shown.chain == expected; });
    }
    driven.press(Qt::Key_Z, Qt::ControlModifier | Qt::ShiftModifier);
    EXPECT_TRUE(driven.chain() == first);
    driven.press(Qt::Key_R);
    EXPECT_FALSE(driven.studio().editor().canRedo());
}

TEST_F(Tuning, NudgesInQuickSuccessionAreOneStepToUndo)
{
    DrivenWindow driven("still.png");
    driven.clock().stop();
    const auto nudgeAfter = [&](double seconds) {
        driven.clock().advance(seconds);
        QTest::keyClick(&driven.find<QSlider>("sobel.gain"), Qt::Key_Right);
        return driven.chain();
    };
    nudgeAfter(0);
    const Chain first = nudgeAfter(0.39);
    nudgeAfter(0.41);
    nudgeAfter(0.1);
    for (const Chain& expected : {first, Chain()}) {
        driven.studio().editor().undo();
        EXPECT_TRUE(driven.chain() == expected);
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
    EXPECT_EQ(numberIn(driven.chain(), "motion.learning_rate"), 0.002);
    EXPECT_FALSE(driven.find<QSlider>("mog2.history").isVisible());
    slider.parent()->findChild<QToolButton*>("reset")->click();
    EXPECT_EQ(driven.chain().text("motion.learning_rate"), "auto");
}

TEST_F(Tuning, WeightsAreChosenTypedResizedAndPasted)
{
    DrivenWindow driven("still.png");
    driven.visit("Kernel");
    const auto comesToBe = [&](const std::string& weights) {
        SharedResult result =
            driven.shown([&](const Result& shown) { return shown.chain.text("kernel.weights") == weights; });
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

TEST_F(Tuning, OpeningAndRetuningATakeLeavesTheUsersOwnChainTilesAndUndoAlone)
{
    ASSERT_EQ(Child(words((buildFolder() / "kernelcam").string() +
                          " process still.png --add theirs=median --set sobel.gain=7 --take take.mkv"))
                  .wait()
                  .status,
              0);
    SavedState own;
    {
        DrivenWindow driven("still.png --add mine=kernel");
        driven.drag("mine.offset", 1);
        own = driven.studio().store().state();

        driven.studio().player().open("take.mkv");
        showsViews(driven, "source,theirs");
        driven.drag("theirs.radius", 1);
        EXPECT_TRUE(driven.shownAsEdited()->chain ==
                    chainOf({"+theirs=median", "theirs.radius=2", "sobel.gain=7"}));
        driven.visit("Gradients");
        driven.shownAsEdited();
        for (int times = 0; times < 3; ++times)
            driven.press(Qt::Key_Z, Qt::ControlModifier);
        EXPECT_EQ(driven.shownAsEdited()->chain.text("theirs.radius"), "1");

        driven.studio().player().open("still.png");
        showsViews(driven, "source,mine");
        driven.settle();
        EXPECT_TRUE(driven.chain() == own.chain);
        EXPECT_TRUE(driven.studio().editor().canUndo());
    }
    EXPECT_EQ(
        DrivenWindow("take.mkv --set theirs.radius=2 --views theirs").shown()->chain.text("theirs.radius"),
        "2");

    std::string notice;
    const SavedState saved = loadState(savedStatePath(), notice);
    EXPECT_TRUE(saved.chain == own.chain);
    EXPECT_TRUE(saved.layout.tiling == own.layout.tiling);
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
        driven.visit("Gradients");
        driven.press(Qt::Key_B, Qt::ControlModifier);
        driven.window().resize(700, 500);
    }
    DrivenWindow driven("--set sobel.gain=2");
    showsViews(driven, "blurred,gradient-x,gradient-y,direction");
    driven.shownFrom("still.png");
    EXPECT_EQ(numberIn(driven.chain(), "blur.sigma"), 10);
    EXPECT_EQ(numberIn(driven.chain(), "sobel.gain"), 2);
    EXPECT_EQ(driven.window().height(), 500);
    EXPECT_FALSE(driven.find<QWidget>("panel").isVisible());
    driven.visit("Edges");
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
    // A compositor may still be confirming the window's first size, which would undo a single request.
    ASSERT_TRUE(driven.until([&] {
        driven.window().resize(1280, 720);
        QTest::qWait(300);
        return driven.window().size() == QSize(1280, 720);
    }));
    driven.press(Qt::Key_P);
    for (const Workspace& workspace : allWorkspaces()) {
        driven.visit(workspace.title);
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

} // namespace
} // namespace kernelcam::test
