#pragma once

#include "core/image_view.h"

#include <opencv2/core/mat.hpp>

// These wrap a cv::Mat as an image, and the reverse, without copying the pixels.
namespace kernelcam {

inline cv::Mat asMat(const ImageView& image, int plane = 0)
{
    const PixelFormat format = image.layout.format;
    if (format == PixelFormat::Vectors)
        return {image.layout.height, image.layout.width, CV_32FC2, image.planes[0].data,
                static_cast<std::size_t>(image.planes[0].pitch)};
    int channels = 1;
    if (format == PixelFormat::Bgr)
        channels = 3;
    else if (format == PixelFormat::Bgra)
        channels = 4;
    else if (format == PixelFormat::Yuyv || (format == PixelFormat::Nv12 && plane == 1))
        channels = 2;
    return {image.layout.rowCount(plane), image.layout.rowBytes(plane) / channels, CV_8UC(channels),
            image.planes[plane].data, static_cast<std::size_t>(image.planes[plane].pitch)};
}

// This takes grey, BGR and BGRA.
inline ImageView asImageView(const cv::Mat& mat)
{
    return {{mat.cols, mat.rows,
             mat.channels() == 1   ? PixelFormat::Grey
             : mat.channels() == 3 ? PixelFormat::Bgr
                                   : PixelFormat::Bgra},
            {Plane{mat.data, static_cast<std::ptrdiff_t>(mat.step[0])}}};
}

} // namespace kernelcam
