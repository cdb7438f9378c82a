#pragma once

#include "cuda/check.h"

namespace kernelcam {

// Makes a GPU the thread's current one for a while. The library's caller may have chosen another.
class DeviceGuard {
public:
    explicit DeviceGuard(int gpu)
    {
        checkCuda(cudaGetDevice(&before_), "starting");
        checkCuda(cudaSetDevice(gpu), "starting");
        isOther_ = before_ != gpu;
    }
    DeviceGuard(const DeviceGuard&) = delete;
    DeviceGuard& operator=(const DeviceGuard&) = delete;
    ~DeviceGuard()
    {
        if (isOther_)
            cudaSetDevice(before_);
    }

private:
    int before_ = 0;
    bool isOther_ = false;
};

} // namespace kernelcam
