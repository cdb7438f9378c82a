#pragma once

#include "source/camera/v4l2_device.h"

namespace kernelcam {

// Feeds a v4l2loopback device with YUYV in BT.601. Throws Error.
class LoopbackOutput {
public:
    // If `node` is empty, the first device that nobody feeds is taken.
    LoopbackOutput(const std::string& node, Size size, int fps);

    const std::string& label() const { return device_.label(); }
    void write(std::span<const std::uint8_t> frame) const;

private:
    V4l2Device device_;
};

// Returns the first v4l2loopback device that nobody feeds. If there is none, it throws Error, which says how
// to get one.
Path findIdleLoopback();

// Tells whether any Kernelcam is feeding the device.
bool isOwnOutput(const V4l2Device& device);

} // namespace kernelcam
