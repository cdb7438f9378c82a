#pragma once

#include "core/image_view.h"
#include "core/table.h"

#include <gtest/gtest.h>
#include <opencv2/core.hpp>

namespace kernelcam::test {

// OpenCV for ARM is compiled with fused multiply-adds, so it rounds differently from OpenCV for x86, which
// is what Kernelcam follows everywhere.
#ifdef __aarch64__
inline constexpr bool openCvFusesArithmetic = true;
#else
inline constexpr bool openCvFusesArithmetic = false;
#endif

// A copy of a grey or BGR image, or of numbers or vectors.
inline cv::Mat pixelsOf(const ImageView& image)
{
    const PixelFormat format = image.layout.format;
    const int type = format == PixelFormat::Vectors ? CV_32FC2
                     : format == PixelFormat::Float ? CV_32F
                     : format == PixelFormat::Int   ? CV_32S
                                                    : CV_8UC(image.layout.rowBytes(0) / image.layout.width);
    return cv::Mat(image.layout.height, image.layout.width, type, image.planes[0].data, image.planes[0].pitch)
        .clone();
}

inline double cellOf(const Table& table, std::size_t row, std::string_view column)
{
    const auto found = std::ranges::find(table.columns, column, &TableColumn::name);
    if (found == table.columns.end())
        throw std::out_of_range("The table has no column " + std::string(column));
    return table.at(row, **found);
}

inline testing::AssertionResult sameImage(const cv::Mat& actual, const cv::Mat& expected, int tolerance = 0)
{
    if (actual.size() != expected.size() || actual.type() != expected.type() || actual.empty()) {
        return testing::AssertionFailure()
               << "got " << actual.size() << " x " << actual.channels() << ", expected " << expected.size()
               << " x " << expected.channels();
    }
    cv::Mat difference;
    cv::absdiff(actual, expected, difference);
    double worst = 0;
    cv::Point at;
    cv::minMaxLoc(difference.reshape(1), nullptr, &worst, nullptr, &at);
    if (worst <= tolerance)
        return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << cv::countNonZero(difference.reshape(1) > tolerance) << " bytes differ, by up to " << worst
           << " at x " << at.x / actual.channels() << ", y " << at.y;
}

} // namespace kernelcam::test
