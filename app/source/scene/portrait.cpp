#include "source/scene/portrait.h"

#include <opencv2/imgproc.hpp>

namespace kernelcam {

void Portrait::draw(std::int64_t frameNumber, cv::Mat canvas) const
{
    harbour_.draw(frameNumber, canvas);
    const double sway = std::sin(static_cast<double>(frameNumber) / 25);
    // Lengths are in hundredths of the height, from the middle of the top. The head sways more than the
    // shoulders.
    const auto oval = [&](cv::Point2d centre, cv::Size2d radii, const cv::Scalar& colour, double from = 0,
                          double to = 360) {
        constexpr int fractionBits = 4;
        const double unit = canvas.rows / 100.0 * (1 << fractionBits);
        centre.x += sway * (centre.y < 70 ? 5 : 3);
        cv::ellipse(canvas, cv::Point(centre * unit) + cv::Point(canvas.cols << (fractionBits - 1), 0),
                    cv::Size(radii * unit), 0, from, to, colour, cv::FILLED, cv::LINE_AA, fractionBits);
    };
    const cv::Scalar hair(28, 38, 62);
    const cv::Scalar skin(140, 172, 224);
    const cv::Scalar shade(112, 142, 196);
    oval({0, 42}, {20, 27}, hair);
    oval({0, 106}, {44, 35}, {120, 124, 40});
    oval({0, 72}, {11, 9}, shade);
    oval({0, 64}, {7.5, 12}, shade);
    oval({0, 43}, {15, 20.5}, skin);
    oval({-3, 30}, {16, 12}, hair, 150, 350);
    for (const double side : {-1, 1}) {
        oval({6.2 * side, 38}, {3.6, 1}, hair, 180, 360);
        oval({6.2 * side, 41.5}, {2.8, 1.5}, cv::Scalar::all(245));
        oval({6.2 * side, 41.5}, {1.4, 1.4}, hair);
    }
    oval({0, 49}, {2.4, 1.4}, shade, 0, 180);
    oval({0, 54}, {5, 2.6}, {90, 90, 180}, 0, 180);
}

} // namespace kernelcam
