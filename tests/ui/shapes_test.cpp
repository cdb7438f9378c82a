#include "display/probing.h"
#include "window_support/driven_window.h"

#include <QLineEdit>
#include <QPushButton>
#include <opencv2/imgcodecs.hpp>

// These work the window with views of different sizes.
namespace kernelcam::test {
namespace {

class Shaping : public Sandbox {
protected:
    Shaping()
    {
        cv::RNG(5).fill(picture_, cv::RNG::UNIFORM, 0, 256);
        cv::imwrite("in.png", picture_);
    }

    static void click(DrivenWindow& driven, std::size_t tile, cv::Point pixel)
    {
        QTest::mouseClick(&driven.grid(), Qt::LeftButton, {}, driven.pointOf(tile, pixel));
    }

    static void expectNear(const Polygon& corners, const Polygon& expected)
    {
        ASSERT_EQ(corners.size(), expected.size());
        for (std::size_t i = 0; i < corners.size(); ++i)
            EXPECT_LT(std::hypot(corners[i].x - expected[i].x, corners[i].y - expected[i].y), 0.02)
                << formatPolygons({corners});
    }

    cv::Mat picture() const { return picture_; }

private:
    cv::Mat_<uchar> picture_ = cv::Mat_<uchar>(60, 100);
};

TEST_F(Shaping, AWarpsCornersAreClickedInAnyOrderAndThenDragged)
{
    DrivenWindow driven("in.png --add page=warp");
    driven.shownAsEdited();
    const auto corners = [&] { return parseQuadrilateral(driven.chain().text("page.corners")); };
    QTest::mouseClick(&driven.find<QPushButton>("page.corners"), Qt::LeftButton);
    for (const cv::Point pixel : {cv::Point(80, 54), {20, 6}, {10, 48}, {90, 12}})
        click(driven, 0, pixel);
    expectNear(corners(), {{0.2, 0.1}, {0.9, 0.2}, {0.8, 0.9}, {0.1, 0.8}});

    driven.shownAsEdited();
    const Rect sourcesPlace = driven.grid().shown().tiles.at(0).place;
    driven.dragPicture(driven.pointOf(0, {90, 12}), driven.pointOf(0, {60, 6}));
    expectNear(corners(), {{0.2, 0.1}, {0.6, 0.1}, {0.8, 0.9}, {0.1, 0.8}});
    driven.shownAsEdited();
    EXPECT_EQ(driven.grid().shown().tiles.at(0).place, sourcesPlace);

    // A corner cannot cross the others.
    const Polygon before = corners();
    driven.dragPicture(driven.pointOf(0, {60, 6}), driven.pointOf(0, {5, 57}));
    EXPECT_EQ(corners(), before);
    driven.press(Qt::Key_Z, Qt::ControlModifier);
    EXPECT_NEAR(corners().at(1).x, 0.9, 0.02);

    QLineEdit& size = *driven.find<QComboBox>("page.size").lineEdit();
    size.setText("100 x 200 MM");
    QTest::keyClick(&size, Qt::Key_Return);
    EXPECT_EQ(size.text(), "100x200 mm");
    driven.shownAsEdited();
    const Size tile = driven.grid().shown().tiles.at(1).place.size;
    EXPECT_NEAR(2 * tile.width, tile.height, 4);
}

TEST_F(Shaping, TheProbeFindsOnePlaceOnEveryTile)
{
    DrivenWindow driven("in.png --add part=warp:grey --add big=resize --add bright=threshold --set "
                        "big.size=3 --views grey,part,bright");
    driven.studio().editor().set("part.corners", "0.5,0.5 1,0.5 1,1 0.5,1");
    driven.studio().editor().set("part.size", "50x30 mm");
    driven.shownAsEdited();
    click(driven, 2, {31, 16});
    const auto said = [&] { return driven.grid().painter().arithmetic().spoken().toStdString(); };
    const int level = picture().at<uchar>(35, 60);
    ASSERT_TRUE(driven.until([&] { return said().find("bright") != std::string::npos; })) << said();
    EXPECT_THAT(said(), testing::StartsWith("x 31, y 16 · 10.5, 5.5 mm"));
    EXPECT_THAT(said(), HasSubstr("from grey; at x 60.0, y 35.0; → " + std::to_string(level)));
    EXPECT_EQ(valueAt(*driven.shown(), "part", {10, 5}), std::to_string(level));

    // A slide keeps the place, although it was pointed at on another tile than its last.
    click(driven, 0, {70, 40});
    driven.press(Qt::Key_D, Qt::ControlModifier);
    EXPECT_EQ(driven.studio().show().deck().slides().at(0).probe.value_or(SlideProbe()).pixel,
              (Point{61, 31}));

    // Outside the warp's corners, only the steps before it have a pixel to explain.
    click(driven, 0, {5, 5});
    EXPECT_TRUE(driven.until(
        [&] { return said().starts_with("x 5, y 5") && said().find("bright") == std::string::npos; }));
}

TEST_F(Shaping, ARegionThatIsDrawnOnTheSourceCoversThatPlaceInAWarp)
{
    DrivenWindow driven("in.png --add page=warp --add kept=region --views source,kept");
    driven.studio().editor().set("page.corners", "0.5,0.5 1,0.5 1,1 0.5,1");
    driven.shownAsEdited();
    QTest::mouseClick(&driven.find<QPushButton>("kept.polygons"), Qt::LeftButton);
    driven.dragPicture(driven.pointOf(0, {60, 36}), driven.pointOf(0, {75, 45}));
    expectNear(parsePolygons(driven.chain().text("kept.polygons")).at(0),
               {{0.21, 0.21}, {0.51, 0.21}, {0.51, 0.51}, {0.21, 0.51}});
}

TEST_F(Shaping, AWipeComparesViewsOfTwoSizes)
{
    DrivenWindow driven("in.png --add small=resize:grey --views small");
    driven.shownAsEdited();
    driven.press(Qt::Key_A);
    driven.studio().editor().set("small.size", "1");
    const SharedResult result = driven.shown(
        [](const Result& shown) { return shown.comparison && shown.geometryOf("small").size.width == 100; });
    const cv::Mat wiped = pixelsOf(result->picture("small"));
    EXPECT_TRUE(sameImage(wiped.colRange(50, 100), picture().colRange(50, 100)));
    EXPECT_NEAR(wiped.at<uchar>(11, 21), cv::mean(picture()({20, 10, 2, 2}))[0], 0.5);
    EXPECT_EQ(valueAt(*result, "small", {21, 11}), std::to_string(wiped.at<uchar>(11, 21)));
}

} // namespace
} // namespace kernelcam::test
