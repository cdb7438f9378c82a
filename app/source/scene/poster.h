#pragma once

#include "source/scene/scene.h"
#include <array>

namespace kernelcam {

// A poster turns, tilts, and comes and goes before a wall of other shapes. Its true outline is known.
class Poster final : public Scene {
public:
    explicit Poster(cv::Size size);

    // Returns the poster by itself. It is the built-in reference that is named after this scene.
    static cv::Mat face();

    void draw(std::int64_t frameNumber, cv::Mat canvas) const override;

    // Returns where the middles of the poster's corner pixels are, clockwise from its top left.
    std::array<cv::Point2f, 4> cornersAt(std::int64_t frameNumber) const;

private:
    cv::Mat wall_;
    cv::Mat face_; // This has about the size that it is seen at, so that it does not shimmer.
};

} // namespace kernelcam
