#pragma once

#include <array>
#include <opencv2/core.hpp>
#include <string>

namespace kernelcam {

// Brings BGR pixels of 8 or 16 bits, which alpha may follow, from an ICC profile's colours to sRGB. Any other
// pixels are returned as they are, and so are those with no RGB profile.
cv::Mat inSrgb(const cv::Mat& pixels, const std::string& profile);

// Returns a profile with sRGB's curve. The places of red, green, blue and white are given as CIE x and y.
std::string profileOfPrimaries(const std::array<cv::Point2d, 4>& places);

} // namespace kernelcam
