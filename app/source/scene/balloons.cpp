#include "source/scene/balloons.h"

#include "common/mat.h"
#include "filters/motion/motion.h"
#include "source/scene/harbour.h"

#include <opencv2/imgproc.hpp>

namespace kernelcam {
namespace {

// Lengths are fractions of the picture's height. Speeds are fractions of its width for each frame.
struct Balloon {
    double radius;
    double speed;
    int firstFrame;
    std::array<cv::Scalar, 2> stripes;
};

// Draws without anti-aliasing, so that the mask is true to the pixel. With `ink`, everything is drawn in that
// colour.
void drawBalloons(std::int64_t frameNumber, cv::Mat canvas, const std::optional<cv::Scalar>& ink)
{
    const std::array<Balloon, 3> balloons{{{0.13, 0.0055, 40, {{{60, 200, 40}, {245, 250, 250}}}},
                                           {0.09, -0.0080, 75, {{{230, 190, 20}, {160, 255, 120}}}},
                                           {0.06, 0.0110, 110, {{{30, 240, 170}, {250, 130, 30}}}}}};
    for (const Balloon& balloon : balloons) {
        if (frameNumber < balloon.firstFrame)
            continue;
        constexpr double lap = 1.4;
        const double travelled =
            std::abs(balloon.speed) * static_cast<double>(frameNumber - balloon.firstFrame);
        const double across = std::fmod(travelled, lap) - (lap - 1) / 2;
        const cv::Point centre(
            cvRound(canvas.cols * (balloon.speed > 0 ? across : 1 - across)),
            cvRound(canvas.rows * (0.42 + 0.24 * std::sin(2.3 * travelled + balloon.firstFrame))));
        const int radius = cvRound(balloon.radius * canvas.rows);
        const cv::Point basket = centre + cv::Point(0, radius * 3 / 2);
        const std::array neck{centre + cv::Point(-radius * 3 / 4, radius * 3 / 4),
                              centre + cv::Point(radius * 3 / 4, radius * 3 / 4), basket};
        cv::fillConvexPoly(canvas, neck.data(), neck.size(), ink.value_or(balloon.stripes[1]));
        cv::rectangle(canvas, basket - cv::Point(radius / 5, radius / 8),
                      basket + cv::Point(radius / 5, radius / 4), ink.value_or(balloon.stripes[0]),
                      cv::FILLED);
        for (int stripe = 0; stripe < 5; ++stripe)
            cv::ellipse(canvas, centre, {radius * (5 - stripe) / 5, radius * 11 / 10}, 0, 0, 360,
                        ink.value_or(balloon.stripes[stripe % 2]), cv::FILLED);
    }
}

} // namespace

Balloons::Balloons(cv::Size size)
{
    cv::Mat still(size, CV_8UC3);
    Harbour(size).draw(0, still);
    cv::RNG random(1);
    cv::Mat noise(size, CV_8SC3);
    for (cv::Mat& backdrop : backdrops_) {
        random.fill(noise, cv::RNG::UNIFORM, -3, 4);
        cv::add(still, noise, backdrop, cv::noArray(), CV_8U);
    }
}

void Balloons::draw(std::int64_t frameNumber, cv::Mat canvas) const
{
    backdrops_.at(frameNumber % backdrops_.size()).copyTo(canvas);
    drawBalloons(frameNumber, canvas, std::nullopt);
}

const View* Balloons::knownView() const
{
    return &maskView;
}

std::optional<Reading> Balloons::judge(const ImageView& answer, std::int64_t /*previousNumber*/,
                                       std::int64_t frameNumber) const
{
    const Layout layout{backdrops_[0].cols, backdrops_[0].rows, PixelFormat::Grey};
    const std::array scratch{pool_.acquire(layout), pool_.acquire(layout)};
    const cv::Mat truth = asMat(scratch[0]).setTo(0);
    drawBalloons(frameNumber, truth, cv::Scalar(255));
    const int moving = cv::countNonZero(truth);
    if (moving == 0)
        return {};
    cv::Mat found = asMat(scratch[1]);
    cv::compare(asMat(answer), 255, found, cv::CMP_EQ);
    const int claimed = cv::countNonZero(found);
    found &= truth;
    static constexpr Quantity fMeasure{"F {:.2f}"};
    return Reading{&fMeasure, 2.0 * cv::countNonZero(found) / (claimed + moving)};
}

} // namespace kernelcam
