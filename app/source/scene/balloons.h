#pragma once

#include "core/image.h"
#include "source/scene/scene.h"

namespace kernelcam {

// Balloons drift over a harbour that stands still under a camera's noise. The true mask is known.
class Balloons final : public Scene {
public:
    explicit Balloons(cv::Size size);

    void draw(std::int64_t frameNumber, cv::Mat canvas) const override;
    const View* knownView() const override;
    std::optional<Reading> judge(const ImageView& answer, std::int64_t previousNumber,
                                 std::int64_t frameNumber) const override;

private:
    std::array<cv::Mat, 7> backdrops_; // These differ only in their noise.
    ImagePool pool_;
};

} // namespace kernelcam
