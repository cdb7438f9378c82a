#include "source/scene/counters.h"

#include <opencv2/imgproc.hpp>

namespace kernelcam {

void Counters::draw(std::int64_t frameNumber, cv::Mat canvas) const
{
    const std::array<cv::Scalar, 4> colours{{{45, 45, 215}, {200, 120, 30}, {70, 170, 60}, {30, 195, 240}}};
    constexpr int fractionBits = 4;
    const cv::Size2d cell(canvas.cols / 6.0, canvas.rows / 3.0);
    const double radius = std::min(cell.width, cell.height) / 5;
    canvas = cv::Scalar(205, 215, 220);
    for (int number = 0; number < 16; ++number) {
        const int place = number * 5 % 18;
        const int row = place / 6;
        const double angle =
            static_cast<double>(frameNumber) / (22 + 3 * number) * (number % 2 == 0 ? 1 : -1) + number;
        const cv::Point2d centre((place % 6 + 0.5 + 0.22 * std::cos(angle)) * cell.width,
                                 (row + 0.5 + 0.22 * std::sin(angle)) * cell.height);
        const auto disc = [&](double offset, double share, const cv::Scalar& colour) {
            cv::circle(canvas, (centre + cv::Point2d(offset, offset) * radius) * (1 << fractionBits),
                       cvRound(share * radius * (1 << fractionBits)), colour, cv::FILLED, cv::LINE_AA,
                       fractionBits);
        };
        disc(0.12, 1, {170, 180, 186});
        disc(0, 1, colours.at(number % 4) * 0.85);
        disc(0, 0.78, colours.at(number % 4));
    }
}

} // namespace kernelcam
