#include "params/shapes.h"
#include "window_support/driven_window.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QPushButton>
#include <QTableView>

namespace kernelcam::test {
namespace {

class MeasuringByMouse : public Sandbox {
protected:
    static void push(DrivenWindow& driven, const QString& button)
    {
        QTest::mouseClick(&driven.find<QPushButton>(button), Qt::LeftButton);
    }

    // Films a red disc for four seconds. Its place is given by formulas in the time, T.
    static void film(const std::string& x, const std::string& y)
    {
        ffmpeg("-f lavfi -i color=black:160x120:25:d=4,format=gbrp,geq=g=0:b=0:r=255*lt(hypot(X-(" + x +
               ")\\,Y-(" + y + "))\\,8) -c:v ffv1 in.mkv");
    }

    // Returns the number that follows a word in what the fit says.
    static double fitted(DrivenWindow& driven, const QString& column, const QString& curve,
                         const std::string& word)
    {
        push(driven, "showPlot");
        driven.choose("plotY", column);
        driven.choose("plotFit", curve);
        EXPECT_TRUE(driven.until([&] { return driven.says("fitted").starts_with(word); }));
        return QString::fromStdString(driven.says("fitted")).section(' ', 1, 1).toDouble();
    }
};

TEST_F(MeasuringByMouse, AnalyseGivesTheTableOfProcessAndAPendulumsPeriod)
{
    film("80+60*sin(2*PI*T/1.37)", "60");
    DrivenWindow driven("in.mkv --preset pendulum");
    driven.shownAsEdited();
    driven.freeze();
    push(driven, "analyse");
    ASSERT_TRUE(driven.comesToSay("tableSummary", "100 rows in 100 frames"));
    push(driven, "copyTable");
    Child({buildFolder() / "kernelcam", "process", "in.mkv", "--preset", "pendulum", "--table", "all.csv"})
        .wait();
    EXPECT_EQ(QGuiApplication::clipboard()->text().replace('\t', ',').toStdString(), textOf("all.csv"));
    EXPECT_NEAR(fitted(driven, "x", "Sine", "period"), 1.37, 0.0137);

    auto& rows = driven.find<QTableView>("tableRows");
    rows.sortByColumn(0, Qt::DescendingOrder);
    rows.selectRow(1);
    EXPECT_NEAR(driven.shown([](const Result& result) { return result.frame.time > 3; })->frame.time, 3.92,
                1e-6);
}

TEST_F(MeasuringByMouse, ARulerAndAParabolaGiveAnAccelerationInRealUnits)
{
    film("80", "10+6*T*T");
    DrivenWindow driven("in.mkv --preset pendulum");
    driven.shownAsEdited();
    driven.freeze();
    push(driven, "bob.scale.ruler");
    driven.dragPicture(driven.pointOf(0, {10, 100}), driven.pointOf(0, {150, 100}));
    DrivenWindow::answer("70 cm");
    driven.shownAsEdited();
    push(driven, "analyse");
    ASSERT_TRUE(driven.comesToSay("tableSummary", "100 rows in 100 frames"));
    EXPECT_NEAR(fitted(driven, "y", "Parabola", "acceleration"), 6, 0.06);
}

TEST_F(MeasuringByMouse, InALowWindowTheRowsMakeWayForThePicturesUntilTheyAreAskedFor)
{
    DrivenWindow driven("scene:counters --mode 320x180@30 --preset colour-tracking");
    const auto& rows = driven.find<QTableView>("tableRows");
    ASSERT_TRUE(driven.until([&] { return rows.isVisible(); }));
    driven.window().resize(1280, 720);
    ASSERT_TRUE(driven.until([&] { return !rows.isVisible(); }));
    EXPECT_TRUE(driven.comesToSay("tableSummary", "found"));
    driven.settle();
    double pictures = 0;
    for (const auto& tile : driven.grid().shown().tiles) {
        const QSizeF size = driven.grid().frameOf(tile).place.size();
        pictures += size.width() * size.height();
    }
    EXPECT_GT(pictures, 0.5 * driven.grid().width() * driven.grid().height());

    push(driven, "showRows");
    driven.window().resize(1200, 700);
    driven.settle();
    EXPECT_TRUE(rows.isVisible());
}

TEST_F(MeasuringByMouse, AZoneIsDrawnCopiedAndNamed)
{
    film("40", "60");
    DrivenWindow driven("in.mkv --preset pendulum --add places=zones:bob --views source,places");
    driven.shownAsEdited();
    driven.freeze();
    push(driven, "places.zones");
    driven.dragPicture(driven.pointOf(0, {20, 40}), driven.pointOf(0, {60, 80}));
    driven.shownAsEdited();
    const QPoint copy = driven.pointOf(0, {120, 60});
    QTest::mousePress(&driven.grid(), Qt::LeftButton, Qt::ControlModifier, driven.pointOf(0, {40, 60}));
    QTest::mouseMove(&driven.grid(), copy);
    QTest::mouseRelease(&driven.grid(), Qt::LeftButton, Qt::ControlModifier, copy);
    driven.shownAsEdited();
    QTest::mouseDClick(&driven.grid(), Qt::LeftButton, {}, copy);
    DrivenWindow::answer("=By the door");
    const Table table = *driven.shownAsEdited()->output.tableOf("places");
    EXPECT_THAT(table.words, testing::ElementsAre("Zone 1", "=By the door"));
    EXPECT_EQ(cellOf(table, 0, "count"), 1);
    EXPECT_EQ(cellOf(table, 1, "count"), 0);
}

} // namespace
} // namespace kernelcam::test
