#include "display/tiles.h"

#include <gtest/gtest.h>

namespace kernelcam::test {
namespace {

TEST(Display, TilesKeepTheirShapeAndTakeTheBestGrid)
{
    EXPECT_EQ(arrangeTiles(4, {1920, 1080}, {1280, 1000}).back(), (Rect{640, 500, {640, 360}}));
    EXPECT_EQ(arrangeTiles(4, {720, 1280}, {1440, 800}).back(), (Rect{1080, 80, {360, 640}}));
}

} // namespace
} // namespace kernelcam::test
