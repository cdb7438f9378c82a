#include "source/scene/poster.h"
#include <opencv2/imgproc.hpp>

namespace kernelcam {

namespace {

constexpr int posterWidth = 480;
constexpr int posterHeight = 360;

void scatterTriangles(cv::Mat canvas, int count, int reach, cv::Range levels, int seed)
{
    cv::RNG random(seed);
    const auto level = [&] { return static_cast<double>(random.uniform(levels.start, levels.end)); };
    for (int i = 0; i < count; ++i) {
        const cv::Point middle{random.uniform(0, canvas.cols), random.uniform(0, canvas.rows)};
        std::array<cv::Point, 3> corners;
        for (cv::Point& corner : corners)
            corner = middle + cv::Point{random.uniform(-reach, reach + 1), random.uniform(-reach, reach + 1)};
        cv::fillConvexPoly(canvas, corners, cv::Scalar{level(), level(), level()}, cv::LINE_AA);
    }
}

} // namespace

Poster::Poster(cv::Size size) : wall_(size, CV_8UC3, cv::Scalar(96, 84, 72))
{
    scatterTriangles(wall_, 260, std::max(1, size.height / 9), {50, 140}, 1);
    const double scale = 0.55 * std::min(size.width, size.height) / posterHeight;
    cv::resize(face(), face_,
               {std::max(2, cvRound(scale * posterWidth)), std::max(2, cvRound(scale * posterHeight))}, 0, 0,
               scale < 1 ? cv::INTER_AREA : cv::INTER_CUBIC);
}

cv::Mat Poster::face()
{
    cv::Mat face(posterHeight, posterWidth, CV_8UC3, cv::Scalar(225, 240, 248));
    scatterTriangles(face, 150, 48, {20, 256}, 2);
    cv::rectangle(face, {40, 135, 400, 90}, {50, 30, 20}, cv::FILLED);
    cv::putText(face, "Kernelcam", {62, 203}, cv::FONT_HERSHEY_DUPLEX, 2.15, cv::Scalar::all(255), 4,
                cv::LINE_AA);
    return face;
}

std::array<cv::Point2f, 4> Poster::cornersAt(std::int64_t frameNumber) const
{
    const auto wave = [frameNumber](int period) {
        return std::sin(2 * CV_PI * static_cast<double>(frameNumber % period) / period);
    };
    const double angle = 2 * CV_PI * static_cast<double>(frameNumber % 600) / 600;
    const double scale = (0.5 + 0.1 * wave(290)) * std::min(wall_.cols, wall_.rows) / posterHeight;
    std::array<cv::Point2f, 4> corners;
    for (int i = 0; i < 4; ++i) {
        const double x = (i == 1 || i == 2 ? 0.5 : -0.5) * (posterWidth - 1);
        const double y = (i < 2 ? -0.5 : 0.5) * (posterHeight - 1);
        const double depth = 1 + 0.3 * wave(170) * x / posterWidth + 0.2 * wave(230) * y / posterHeight;
        corners[i] = cv::Point2d(x * std::cos(angle) - y * std::sin(angle),
                                 x * std::sin(angle) + y * std::cos(angle)) *
                         scale / depth +
                     cv::Point2d(wall_.cols * (0.5 + 0.15 * wave(370)), wall_.rows * 0.5);
    }
    return corners;
}

void Poster::draw(std::int64_t frameNumber, cv::Mat canvas) const
{
    // These are the middles of the corner pixels of face(), among the pixels of the resized one.
    const float insetX = (static_cast<float>(face_.cols) / posterWidth - 1) / 2;
    const float insetY = (static_cast<float>(face_.rows) / posterHeight - 1) / 2;
    const float right = static_cast<float>(face_.cols - 1) - insetX;
    const float bottom = static_cast<float>(face_.rows - 1) - insetY;
    const std::array<cv::Point2f, 4> own{
        {{insetX, insetY}, {right, insetY}, {right, bottom}, {insetX, bottom}}};
    std::array<cv::Point2f, 4> seen = cornersAt(frameNumber);
    const cv::Rect box = cv::boundingRect(seen) & cv::Rect({}, canvas.size());
    for (cv::Point2f& corner : seen)
        corner -= cv::Point2f(box.tl());
    wall_.copyTo(canvas);
    if (!box.empty())
        cv::warpPerspective(face_, canvas(box), cv::getPerspectiveTransform(own, seen), box.size(),
                            cv::INTER_LINEAR, cv::BORDER_TRANSPARENT);
}

} // namespace kernelcam
