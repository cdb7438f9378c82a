#include "source/scene/turntable.h"

#include "common/mat.h"
#include "filters/flow/flow.h"

#include <opencv2/imgproc.hpp>

namespace kernelcam {
namespace {

constexpr int textureSide = 512;
constexpr double radiansAFrame = 0.025;
constexpr int swingFrames = 72;

cv::Point groundStep()
{
    return {-2, 1};
}

// The texture has blotches of every size, so that each level of a pyramid has something to follow. It tiles
// without a seam.
cv::Mat texture(cv::Size size, const cv::Scalar& dark, const cv::Scalar& light, int seed)
{
    cv::RNG random(seed);
    cv::Mat sum = cv::Mat::zeros(textureSide, textureSide, CV_32F);
    for (int cell = 4; cell <= 128; cell *= 2) {
        cv::Mat noise(textureSide / cell, textureSide / cell, CV_32F);
        random.fill(noise, cv::RNG::UNIFORM, -0.2, 0.2);
        cv::copyMakeBorder(noise, noise, 2, 2, 2, 2, cv::BORDER_WRAP);
        cv::resize(noise, noise, {}, cell, cell, cv::INTER_CUBIC);
        sum += noise(cv::Rect(2 * cell, 2 * cell, textureSide, textureSide));
    }
    std::array<cv::Mat, 3> channels;
    for (int i = 0; i < 3; ++i)
        sum.convertTo(channels[i], CV_8U, light[i] - dark[i], (light[i] + dark[i]) / 2);
    cv::Mat tile;
    cv::merge(channels.data(), channels.size(), tile);
    return cv::repeat(tile, divideRoundingUp(size.height, textureSide),
                      divideRoundingUp(size.width, textureSide))(cv::Rect({}, size));
}

cv::Point2d rotated(cv::Point2d arm, double angle)
{
    return {arm.x * std::cos(angle) - arm.y * std::sin(angle),
            arm.x * std::sin(angle) + arm.y * std::cos(angle)};
}

cv::Point2d middleOf(cv::Size size)
{
    return {(size.width - 1) / 2.0, (size.height - 1) / 2.0};
}

} // namespace

Turntable::Turntable(cv::Size size)
    : size_(size),
      ground_(texture(size + cv::Size(textureSide, textureSide), {50, 30, 15}, {190, 150, 100}, 1))
{
    const int side = std::max(1, std::min(size.width, size.height) * 9 / 20);
    discBox_ = {(size.width - side) / 2, size.height / 16, side, side};
    disc_ = texture(discBox_.size(), {10, 50, 110}, {150, 230, 255}, 2);
    discShape_ = cv::Mat::zeros(discBox_.size(), CV_8U);
    cv::circle(discShape_, {side / 2, side / 2}, std::max(0, side / 2 - 1), 255, cv::FILLED);
    card_ = texture({std::max(1, size.width / 5), std::max(1, size.height * 3 / 8)}, {60, 100, 20},
                    {220, 255, 190}, 3);
}

cv::Rect Turntable::cardAt(std::int64_t frameNumber) const
{
    const double swing = 0.36 * size_.width *
                         std::sin(2 * CV_PI * static_cast<double>(frameNumber % swingFrames) / swingFrames);
    const int left = std::clamp((size_.width - card_.cols) / 2 + cvRound(swing), 0, size_.width - card_.cols);
    return {{left, size_.height * 9 / 16}, card_.size()};
}

void Turntable::draw(std::int64_t frameNumber, cv::Mat canvas) const
{
    const cv::Point shift = -groundStep() * static_cast<int>(frameNumber % textureSide);
    ground_({{shift.x & (textureSide - 1), shift.y & (textureSide - 1)}, size_}).copyTo(canvas);
    const double angle = radiansAFrame * static_cast<double>(frameNumber);
    const cv::Point2d middle = middleOf(disc_.size());
    const cv::Point2d offset = middle - rotated(middle, angle);
    const cv::Matx23d rotation(std::cos(angle), -std::sin(angle), offset.x, std::sin(angle), std::cos(angle),
                               offset.y);
    const Image scratch = pool_.acquire({disc_.cols, disc_.rows, PixelFormat::Bgr});
    cv::Mat turned = asMat(scratch);
    cv::warpAffine(disc_, turned, rotation, disc_.size(), cv::INTER_LINEAR, cv::BORDER_REPLICATE);
    turned.copyTo(canvas(discBox_), discShape_);
    card_.copyTo(canvas(cardAt(frameNumber)));
}

cv::Point2d Turntable::flowAt(cv::Point pixel, std::int64_t from, std::int64_t to) const
{
    const auto frames = static_cast<double>(to - from);
    if (cardAt(from).contains(pixel))
        return cardAt(to).tl() - cardAt(from).tl();
    if (!discBox_.contains(pixel) || discShape_.at<std::uint8_t>(pixel - discBox_.tl()) == 0)
        return cv::Point2d(groundStep()) * frames;
    const cv::Point2d arm = cv::Point2d(pixel - discBox_.tl()) - middleOf(disc_.size());
    return rotated(arm, radiansAFrame * frames) - arm;
}

const View* Turntable::knownView() const
{
    return &flowVectorsView;
}

std::optional<Reading> Turntable::judge(const ImageView& answer, std::int64_t previousNumber,
                                        std::int64_t frameNumber) const
{
    const int step = std::max(1, size_.width / 120);
    double sum = 0;
    int count = 0;
    for (int y = 0; y < size_.height; y += step) {
        for (int x = 0; x < size_.width; x += step, ++count) {
            const auto [u, v] = answer.planes[0].rowOf<Vector>(y)[x];
            sum += cv::norm(cv::Point2d(u, v) - flowAt({x, y}, previousNumber, frameNumber));
        }
    }
    static constexpr Quantity endpointError{"error {:.2f} px"};
    return Reading{&endpointError, sum / count};
}

} // namespace kernelcam
