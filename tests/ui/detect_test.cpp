#include "chain/preset_store.h"
#include "controls/range_slider.h"
#include "params/shapes.h"
#include "support/test_data.h"
#include "window_support/driven_window.h"

#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>
#include <QLineEdit>
#include <QPushButton>
#include <QTableView>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

namespace kernelcam::test {
namespace {

class Detecting : public Sandbox {
protected:
    static void click(DrivenWindow& driven, cv::Point pixel, Qt::KeyboardModifiers modifiers = {})
    {
        QTest::mouseClick(&driven.grid(), Qt::LeftButton, modifiers, driven.pointOf(0, pixel));
    }

    static void push(DrivenWindow& driven, const QString& button)
    {
        QTest::mouseClick(&driven.find<QPushButton>(button), Qt::LeftButton);
    }

    // Plays a file of ten frames a second, however slow the computer is.
    static void stepUntil(DrivenWindow& driven, double end)
    {
        while (driven.shown()->frame.time < end) {
            const double time = driven.shown()->frame.time;
            driven.clock().advance(0.1);
            driven.studio().player().step(1);
            driven.shown([time](const Result& result) { return result.frame.time > time; });
        }
    }

    static Path savedFile(const std::string& ending)
    {
        for (const auto& entry : std::filesystem::recursive_directory_iterator(".")) {
            if (entry.path().string().ends_with(ending))
                return entry.path();
        }
        return {};
    }
};

TEST_F(Detecting, AClickCountsTheRedSweetsAndTheirTableGoesToASpreadsheet)
{
    SKIP_WITHOUT_PHOTOGRAPHS();
    DrivenWindow driven((photographs / "smarties.png").string());
    driven.visit("Detect");
    driven.shownAsEdited();
    driven.settle();
    click(driven, {295, 322});
    EXPECT_TRUE(driven.comesToSay("tableSummary", "3 found"));
    click(driven, {218, 305}, Qt::ShiftModifier);
    EXPECT_THAT(driven.shownAsEdited()->output.tableOf("found")->rowCount(), testing::Ge(6))
        << "One red sweet touches a blue one.";
    click(driven, {218, 305});
    EXPECT_TRUE(driven.comesToSay("tableSummary", "4 found"));

    auto& rows = driven.find<QTableView>("tableRows");
    const cv::Mat plain = driven.tileOnScreen(0);
    QTest::mouseClick(rows.viewport(), Qt::LeftButton, {},
                      rows.visualRect(rows.model()->index(1, 0)).center());
    cv::Mat marked;
    cv::absdiff(plain, driven.tileOnScreen(0), marked);
    const cv::Rect mark = cv::boundingRect(marked.reshape(1));
    const QPoint middle =
        driven.pointOf(0, {rows.model()->index(1, 1).data().toString().section('.', 0, 0).toInt(), 0}) -
        driven.pointOf(0, {});
    EXPECT_NEAR((mark.x + mark.width / 2.0) / 3, middle.x(), 6);

    push(driven, "copyTable");
    const QStringList lines = QGuiApplication::clipboard()->text().trimmed().split('\n');
    ASSERT_EQ(lines.size(), 5);
    for (const QString& line : lines.sliced(1))
        EXPECT_NEAR(line.split('\t').at(10).toDouble(), 2000, 600)
            << "A sweet is a disc about 52 pixels wide.";
    push(driven, "saveTable");
    auto* dialog = driven.window().findChild<QFileDialog*>();
    dialog->selectFile(QString::fromStdString(folder() / "sweets"));
    static_cast<QDialog*>(dialog)->accept();
    EXPECT_EQ(textOf("sweets.csv"), (lines.join('\n').replace('\t', ',') + '\n').toStdString());
}

TEST_F(Detecting, TheDocumentPresetGivesAWholeGridOnCleanPaper)
{
    SKIP_WITHOUT_PHOTOGRAPHS();
    DrivenWindow driven((photographs / "sudoku.png").string() + " --preset document");
    const cv::Mat page = viewOf(driven.shownAsEdited(), "page");
    EXPECT_EQ(driven.studio().arrangement().workspace().title, "Detect");
    cv::Mat labels;
    cv::Mat_<int> stats;
    cv::Mat centres;
    cv::connectedComponentsWithStats(page, labels, stats, centres, 4);
    int cells = 0;
    for (int i = 1; i < stats.rows; ++i)
        cells += stats(i, 2) > 30 && stats(i, 2) < 70 && stats(i, 3) > 25 && stats(i, 3) < 70 ? 1 : 0;
    EXPECT_EQ(cells, 81) << "Each cell must be closed off by unbroken lines.";
    EXPECT_LT(cv::connectedComponents(~page(cv::Rect(80, 90, 400, 400)), labels), 40)
        << "There are 26 digits, and the rest would be specks.";
}

TEST_F(Detecting, ADrawnRegionIsIgnoredAndOnlyClipsWithMotionAreKept)
{
    // A lamp blinks on the left all the time, and something crosses the right in the seventh second.
    ffmpeg("-f lavfi -i color=gray:160x120:10:d=14 -f lavfi -i color=white:24x24:10:d=14 -filter_complex "
           "[1]split[a][b];[0][a]overlay=20:mod(n*37\\,90)[c];[c][b]overlay=110:(t-6)*90:enable=between(t\\,"
           "6\\,7) -c:v ffv1 in.mkv");
    DrivenWindow driven("in.mkv --preset people");
    driven.shownAsEdited();
    driven.freeze();
    push(driven, "watched.polygons");
    for (const cv::Point corner : {cv::Point(0, 0), {70, 0}, {70, 119}, {0, 119}, {0, 0}})
        click(driven, corner);
    driven.shownAsEdited();
    driven.dragPicture(driven.pointOf(0, {70, 0}), driven.pointOf(0, {80, 0}));
    const std::vector<Polygon> polygons = parsePolygons(driven.chain().text("watched.polygons"));
    ASSERT_EQ(polygons.size(), 1);
    ASSERT_EQ(polygons[0].size(), 4);
    EXPECT_NEAR(polygons[0][1].x, 0.5, 0.01);

    driven.studio().store().change([](SavedState& state) { state.recording.when = "people.table"; });
    driven.clock().stop(); // Otherwise the time that a slow computer takes would lengthen the clip.
    driven.press(Qt::Key_R, Qt::ControlModifier);
    stepUntil(driven, 13);
    driven.studio().recordings().finishAll();
    EXPECT_NEAR(Footage(savedFile("clip 000.mp4")).duration(), 5, 1.5);
    EXPECT_EQ(savedFile("clip 001.mp4"), "");
    const QStringList rows =
        QString::fromStdString(textOf(savedFile("people.csv"))).trimmed().split('\n').sliced(1);
    EXPECT_GE(rows.size(), 8);
    for (const QString& row : rows) {
        EXPECT_NEAR(row.split(',').at(2).toDouble(), 6.5, 0.55);
        EXPECT_NEAR(row.split(',').at(4).toDouble(), 121.5, 1);
    }
}

TEST_F(Detecting, WalkersSpeedsAreShownAndLogged)
{
    SKIP_WITHOUT_TEST_DATA();
    DrivenWindow driven(testData("vtest.avi").string() + " --preset people");
    driven.shownAsEdited();
    driven.freeze();
    push(driven, "logTable");
    stepUntil(driven, 9);
    const QAbstractItemModel& model = *driven.find<QTableView>("tableRows").model();
    EXPECT_TRUE(driven.until(
        [&] { return model.rowCount() >= 3 && model.headerData(8, Qt::Horizontal) == "speed"; }));
    push(driven, "logTable");
    driven.studio().recordings().finishAll();

    // People walk about 0.8 of their height in a second, and the slope of the ground makes some seem slower.
    std::vector<double> heightsASecond;
    for (const QString& row :
         QString::fromStdString(textOf(savedFile("people.csv"))).trimmed().split('\n').sliced(1))
        heightsASecond.push_back(row.split(',').at(11).toDouble() / row.split(',').at(9).toDouble());
    ASSERT_GT(heightsASecond.size(), 150);
    std::ranges::sort(heightsASecond);
    EXPECT_NEAR(heightsASecond[heightsASecond.size() / 2], 0.7, 0.3);
}

TEST_F(Detecting, TheHueSliderWrapsAndTheCropIsDrawn)
{
    DrivenWindow driven("scene:demo --mode 320x180");
    driven.visit("Detect");
    driven.shownAsEdited();
    driven.freeze();
    auto& hue = static_cast<RangeSlider&>(driven.find<QWidget>("colour.hue"));
    const auto dragHandle = [&](double from, double to) {
        QTest::mousePress(&hue, Qt::LeftButton, {}, QPoint(qRound(hue.placeOf(from)), 9));
        QTest::mouseMove(&hue, QPoint(qRound(hue.placeOf(to)), 9));
        QTest::mouseRelease(&hue, Qt::LeftButton, {}, QPoint(qRound(hue.placeOf(to)), 9));
    };
    dragHandle(6, 179);
    dragHandle(170, 0);
    EXPECT_EQ(driven.chain().text("colour.hue"), "0..179");
    QTest::keyClick(&hue, Qt::Key_Left);
    EXPECT_EQ(driven.chain().text("colour.hue"), "179..179");

    for (const int width : {160, 80}) {
        push(driven, "input.crop");
        const Size size = driven.shownAsEdited()->size();
        driven.dragPicture(driven.pointOf(0, {size.width / 2, 5}), driven.pointOf(0, {size.width + 20, 65}));
        EXPECT_NEAR(driven.shownAsEdited()->size().width, width, 2);
    }
}

TEST_F(Detecting, TheWorkspaceAddsItsStepsOnlyWhenVisitedAndSurvivesTheirRemoval)
{
    DrivenWindow driven("scene:demo --mode 64x36");
    EXPECT_FALSE(driven.find<QWidget>("tablePanel").isVisible());
    driven.visit("Detect");
    EXPECT_TRUE(driven.find<QWidget>("tablePanel").isVisible());
    driven.press(Qt::Key_Z, Qt::ControlModifier);
    EXPECT_EQ(driven.studio().onScreen(), (ChainViews{{}, defaultViews()}));

    driven.visit("Detect");
    driven.studio().editor().renameStep("found", "sweets");
    driven.studio().editor().removeStep("cleaned");
    EXPECT_EQ(driven.shownAsEdited()->visible, viewsNamed("source,colour,sweets"));
    driven.studio().editor().usePreset(builtInPreset("classic"));
    driven.visit("Detect");
    EXPECT_EQ(driven.shownAsEdited()->visible, viewsNamed("source,colour,cleaned,found"));
}

} // namespace
} // namespace kernelcam::test
