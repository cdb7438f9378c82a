#pragma once

#include "source/scene/scene.h"

namespace kernelcam {

// Counters of four colours, four of each, glide about on a table without ever touching.
class Counters final : public Scene {
public:
    explicit Counters(cv::Size /*size*/) {}

    void draw(std::int64_t frameNumber, cv::Mat canvas) const override;
};

} // namespace kernelcam
