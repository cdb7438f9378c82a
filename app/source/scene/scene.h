#pragma once

#include "core/report.h"
#include "core/view.h"

#include <opencv2/core/mat.hpp>

namespace kernelcam {

// A scene's pictures depend on nothing but their size and their number.
// Threads: any.
class Scene {
public:
    Scene() = default;
    Scene(const Scene&) = delete;
    Scene& operator=(const Scene&) = delete;
    virtual ~Scene() = default;

    virtual void draw(std::int64_t frameNumber, cv::Mat canvas) const = 0;

    // These give the view whose right answer the scene knows, if any, and the score of a filter's answer.
    virtual const View* knownView() const { return nullptr; }
    virtual std::optional<Reading> judge(const ImageView& /*answer*/, std::int64_t /*previousNumber*/,
                                         std::int64_t /*frameNumber*/) const
    {
        return {};
    }
};

} // namespace kernelcam
