#pragma once

#include "source/scene/scene.h"

namespace kernelcam {

// The demo scene is a harbour at dusk, with soft gradients, hard outlines and fine detail, so that each
// filter has something to show. What stands still is drawn once.
class Harbour final : public Scene {
public:
    explicit Harbour(cv::Size size);

    void draw(std::int64_t frameNumber, cv::Mat canvas) const override;

private:
    cv::Mat backdrop_; // This holds all that is above the water.
};

} // namespace kernelcam
