#pragma once

#include <opencv2/core/mat.hpp>

namespace kernelcam {

// The demo scene: a harbour at dusk, with soft gradients, hard outlines and fine detail, so that
// each filter has something to show. What stands still is drawn once.
class Harbour {
public:
    explicit Harbour(cv::Size size);

    // Depends on nothing but the size and the number.
    void draw(std::int64_t frameNumber, cv::Mat canvas) const;

private:
    cv::Mat backdrop_; // All that is above the water.
};

} // namespace kernelcam
