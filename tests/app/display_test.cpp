#include "common/mat.h"
#include "display/scaler.h"
#include "display/tiles.h"
#include "support/pixels.h"

#include <opencv2/imgproc.hpp>

namespace kernelcam::test {
namespace {

TEST(Display, ShrinkingAveragesByAreaAsOpenCvDoes)
{
    cv::RNG random(3);
    Scaler scaler;
    for (int trial = 0; trial < 60; ++trial) {
        cv::Mat picture(random.uniform(1, 200), random.uniform(1, 300), trial % 2 == 0 ? CV_8UC1 : CV_8UC3);
        random.fill(picture, cv::RNG::UNIFORM, 0, 256);
        const cv::Size size(random.uniform(picture.cols / 9, picture.cols) + 1,
                            random.uniform(picture.rows / 9, picture.rows) + 1);
        const cv::Mat scaled(size, CV_8UC4);
        scaler.scale(asImageView(picture), {scaled.data, static_cast<std::ptrdiff_t>(scaled.step[0])},
                     {size.width, size.height});
        cv::Mat expected;
        cv::resize(picture, expected, size, 0, 0, cv::INTER_AREA);
        cv::cvtColor(expected, expected, trial % 2 == 0 ? cv::COLOR_GRAY2BGRA : cv::COLOR_BGR2BGRA);
        EXPECT_TRUE(sameImage(scaled, expected, 2))
            << picture.size() << " to " << size; // Weights are 256ths.
    }
}

TEST(Display, TilesKeepTheirShapeAndTakeTheBestGrid)
{
    EXPECT_EQ(arrangeTiles(4, {1920, 1080}, {1280, 1000}).back(), (Rect{640, 500, {640, 360}}));
    EXPECT_EQ(arrangeTiles(4, {720, 1280}, {1440, 800}).back(), (Rect{1080, 80, {360, 640}}));
}

} // namespace
} // namespace kernelcam::test
