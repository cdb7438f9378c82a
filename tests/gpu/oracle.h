#pragma once

#include "core/image.h"

#include <opencv2/core.hpp>

// These give what the engines must give. They are worked out by OpenCV, and by formulas that share no code
// with the engines.
namespace kernelcam::test {

// These sizes lie around the edges of vectors, tiles and bands.
inline constexpr std::array<Size, 12> awkwardSizes{{{1, 1},
                                                    {2, 3},
                                                    {1, 70},
                                                    {70, 1},
                                                    {33, 17},
                                                    {255, 15},
                                                    {256, 16},
                                                    {257, 17},
                                                    {258, 18},
                                                    {259, 35},
                                                    {897, 33},
                                                    {1031, 203}}};

// A frame of seeded noise and soft shapes, in the test's own memory, with unaligned rows.
class TestFrame {
public:
    TestFrame(const Layout& layout, unsigned seed, int padding = 0);

    const Image& borrowed() const { return image_; }
    Image pooled() const { return ImagePool().copyOf(image_); }
    cv::Mat expectedSource() const;

private:
    std::array<cv::Mat, 3> planes_;
    Image image_;
};

cv::Mat expectedGrey(const cv::Mat& bgr);
cv::Mat expectedClassicBlur(const cv::Mat& grey);
cv::Mat expectedBoxBlur(const cv::Mat& grey, int size);

// `aperture` is cv::Sobel's: 3, 5 or cv::FILTER_SCHARR.
cv::Mat expectedMagnitude(const cv::Mat& blurred, int aperture = 3, bool l2 = true, double gain = 1);

} // namespace kernelcam::test
