#pragma once

#include "chain/chain.h"

#include <functional>
#include <opencv2/core/mat.hpp>

namespace kernelcam {

struct FilterPeer {
    // This does a step's work as an OpenCV user would, and keeps its buffers from one call to the next.
    std::function<void(const cv::Mat& in, cv::Mat& out)> run{};
    bool givesTheView = true;
};

// The result cannot run if OpenCV has no counterpart.
FilterPeer peerOf(const Chain& chain, const Step& step);

} // namespace kernelcam
