#include "display/tiles.h"

#include <gtest/gtest.h>
#include <opencv2/core.hpp>

namespace kernelcam::test {
namespace {

TEST(Display, TilesKeepTheirShapeAndTakeTheBestGrid)
{
    EXPECT_EQ(arrangeTiles(4, {1920, 1080}, {1280, 1000}).back(), (Rect{640, 500, {640, 360}}));
    EXPECT_EQ(arrangeTiles(4, {720, 1280}, {1440, 800}).back(), (Rect{1080, 80, {360, 640}}));
}

TEST(Tiles, ThreeFillMostOfTheStageAndNeverOverlap)
{
    for (const Size area : {Size{1130, 470}, {960, 330}, {1130, 700}, {300, 900}, {40, 30}}) {
        const std::vector<Rect> tiles = arrangeTilesOnScreen(3, {1280, 720}, area, {10, 24});
        const auto boxOf = [&](int i) {
            return cv::Rect(tiles[i].x, tiles[i].y, tiles[i].size.width, tiles[i].size.height);
        };
        EXPECT_EQ((boxOf(0) & boxOf(1)).area() + (boxOf(0) & boxOf(2)).area() + (boxOf(1) & boxOf(2)).area(),
                  0);
        if (area.height > 100) {
            EXPECT_EQ((boxOf(0) | boxOf(1) | boxOf(2) | cv::Rect(0, 0, area.width, area.height)).size(),
                      cv::Size(area.width, area.height));
            EXPECT_GT(boxOf(0).area() + boxOf(1).area() + boxOf(2).area(), 0.55 * area.width * area.height);
        }
    }
}

} // namespace
} // namespace kernelcam::test
