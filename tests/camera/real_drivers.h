#pragma once

#include "source/camera/camera_list.h"
#include "window_support/driven_window.h"

namespace kernelcam::test {

// The fixture for tests that run inside tests/camera/with-cameras, where /dev has real cameras.
class RealDrivers : public Sandbox {
protected:
    RealDrivers() { unsetenv("KERNELCAM_DEVICE_DIR"); }

    static std::string must(std::string_view command)
    {
        const Outcome outcome = Child(words(command)).wait();
        EXPECT_EQ(outcome.status, 0) << command << ": " << outcome.err;
        return outcome.out;
    }

    // Leaves out vivid's, which are always there.
    static std::vector<CameraInfo> pluggedCameras()
    {
        std::vector<CameraInfo> cameras = listCameras();
        std::erase_if(cameras, [](const CameraInfo& camera) { return camera.name == "vivid"; });
        return cameras;
    }
};

} // namespace kernelcam::test
