#pragma once

#include "common/ffmpeg.h"

#include <linux/videodev2.h>

#include <span>

namespace kernelcam {

std::string fourccName(std::uint32_t fourcc);
std::uint32_t fourccNamed(std::string name);

bool isJpeg(std::uint32_t fourcc);
bool canDecode(std::uint32_t fourcc);

// Describes an uncompressed format, with the driver's matrix and range. The picture has no pixels yet.
av::Picture describePicture(const v4l2_pix_format& format);

// Points the picture at a buffer, by the driver's stride. Throws CorruptFrame if it is too short.
void pointAt(AVFrame& picture, const v4l2_pix_format& format, std::span<std::uint8_t> buffer);

} // namespace kernelcam
