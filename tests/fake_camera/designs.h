// The fake cameras that tests usually want, and a folder to plug them into.
#pragma once

#include "fake_camera/fake_camera.h"
#include "support/sandbox.h"
#include <opencv2/core.hpp>
#include <opencv2/imgcodecs.hpp>

namespace kernelcam::test {

using Bytes = FakeCamera::Bytes;

inline cv::Mat noise(int rows, int columns, int type)
{
    cv::Mat pixels(rows, columns, type);
    cv::RNG(1).fill(pixels, cv::RNG::UNIFORM, 0, 256);
    return pixels;
}

// A camera that sends these rows for ever, each followed by `padding` bytes.
inline FakeCamera::Design rawCamera(std::uint32_t fourcc, const cv::Mat& raw, int padding = 0)
{
    cv::Mat padded;
    cv::copyMakeBorder(raw.reshape(1), padded, 0, 0, 0, padding, cv::BORDER_CONSTANT, 77);
    return {{{fourcc, 64, 48, 30, static_cast<unsigned>(padded.cols)}},
            [padded](unsigned) { return Bytes(padded.datastart, padded.dataend); }};
}

inline FakeCamera::Design yuyvCamera()
{
    return rawCamera(V4L2_PIX_FMT_YUYV, noise(48, 64, CV_8UC2));
}

inline Bytes jpegOf(unsigned sequence)
{
    Bytes jpeg;
    cv::imencode(".jpg", noise(48, 64, CV_8UC3) / (1 + sequence % 5), jpeg);
    return jpeg;
}

class Camera : public Sandbox {
protected:
    Path node(int number) const { return folder() / "dev" / ("video" + std::to_string(number)); }
};

} // namespace kernelcam::test
