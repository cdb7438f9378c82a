#pragma once

#include "chain/chain.h"

#include <opencv2/core/mat.hpp>

#include <functional>

namespace kernelcam {

// Does a workload as an OpenCV user would, with its buffers kept between frames. Gives its last view.
using Peer = std::function<cv::Mat(const ImageView& frame)>;

// A frame in, and some views out.
struct Workload {
    std::string_view name;
    std::string_view title;
    Chain chain;
    Views views;
    std::string_view scene; // Its footage, unless the user gives some.
    Peer (*makePeer)();     // Null if this OpenCV has none.
    bool peerIsOracle;      // Otherwise the GPU is checked against the CPU.
    double tolerance = 0;   // Of the mean difference in the last view.
    bool keepsAModel = false;
    PixelFormat format = PixelFormat::Bgr;
    double differenceCap = 255; // The most that one value adds to that mean.

    bool accepts(const cv::Mat& answer, const cv::Mat& expected) const;
};

const std::vector<Workload>& allWorkloads();
std::string workloadNames();

// Throws UsageError.
const Workload& findWorkload(std::string_view name);

} // namespace kernelcam
