#pragma once

#include "source/camera/v4l2_device.h"

namespace kernelcam {

// Returns the controls that affect the picture, in the driver's order.
std::vector<CameraControl> readControls(const V4l2Device& device);

// A value that the camera refuses is passed over. Read the controls again to see what it took.
void writeControls(const V4l2Device& device, const ControlValues& values);

} // namespace kernelcam
