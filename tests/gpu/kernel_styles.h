#pragma once

#include <functional>
#include <opencv2/core.hpp>
#include <span>
#include <string>

namespace kernelcam::test {

// Holds a correct kernel, written in one of the ways that people write them.
struct KernelStyle {
    std::string name;
    std::function<cv::Mat(const cv::Mat& bgr)> oracle;
    std::string text;
    int tolerance = 0;
};

std::span<const KernelStyle> kernelStyles();

} // namespace kernelcam::test
