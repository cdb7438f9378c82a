#pragma once

#include "source/scene/harbour.h"

namespace kernelcam {

// A drawn person sways in front of the harbour, as someone in a call would.
class Portrait final : public Scene {
public:
    explicit Portrait(cv::Size size) : harbour_(size) {}

    void draw(std::int64_t frameNumber, cv::Mat canvas) const override;

private:
    Harbour harbour_;
};

} // namespace kernelcam
