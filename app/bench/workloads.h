#pragma once

#include "core/settings.h"
#include "core/view.h"

#include <opencv2/core/mat.hpp>

#include <functional>

namespace kernelcam {

// Does a workload as an OpenCV user would, with its buffers kept between frames. Gives its last view.
using Peer = std::function<cv::Mat(const cv::Mat& frame)>;

// BGR in, and some views out.
struct Workload {
    std::string_view name;
    Settings settings;
    Views views;
    std::string_view scene; // Its footage, unless the user gives some.
    Peer (*makePeer)();     // Null if this OpenCV has none.
    bool peerIsOracle;      // Otherwise the GPU is checked against the CPU.
    double tolerance;       // Of the mean difference in the last view.
    int untimedFrames;      // A model learns from these, and must then see every frame.
};

const std::vector<Workload>& allWorkloads();

// Throws UsageError.
const Workload& findWorkload(std::string_view name);

} // namespace kernelcam
