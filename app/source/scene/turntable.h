#pragma once

#include "core/image.h"
#include "source/scene/scene.h"

namespace kernelcam {

// A disc turns, and a card swings to and fro as fast as a waving hand, over a ground that slides.
// The true flow is known.
class Turntable final : public Scene {
public:
    explicit Turntable(cv::Size size);

    void draw(std::int64_t frameNumber, cv::Mat canvas) const override;
    const View* knownView() const override;
    std::optional<Reading> judge(const ImageView& answer, std::int64_t previousNumber,
                                 std::int64_t frameNumber) const override;

private:
    cv::Rect cardAt(std::int64_t frameNumber) const;
    cv::Point2d flowAt(cv::Point pixel, std::int64_t from, std::int64_t to) const;

    cv::Size size_;
    cv::Mat ground_; // This repeats, and is one period larger than the picture.
    cv::Rect discBox_;
    cv::Mat disc_;
    cv::Mat discShape_;
    cv::Mat card_;
    ImagePool pool_;
};

} // namespace kernelcam
