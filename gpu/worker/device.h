#pragma once

#include "worker/protocol.h"

#include <memory>
#include <span>
#include <string>

namespace kernelcam {

// A device is a processor that runs kernels, with memory of its own. Each call throws std::runtime_error with
// words for the user.
class Device {
public:
    Device() = default;
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    virtual ~Device() = default;

    // Returns null if that memory cannot be shared.
    virtual std::uint8_t* open(const DeviceMemoryHandle& handle) = 0;
    virtual std::shared_ptr<std::uint8_t> allocate(std::size_t bytes) = 0;
    virtual void load(const std::string& binary, const char* symbol) = 0;

    // These three may only queue their work. `arguments` point at the kernel's own.
    virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
    virtual void clear(void* memory, std::size_t bytes) = 0;
    virtual void launch(const WorkerLaunch& launch, std::span<void*> arguments) = 0;

    // Waits for all that is queued, and describes the last launch.
    virtual WorkerReply finish() = 0;
};

std::unique_ptr<Device> makeCpuDevice(WorkerProgress& progress);
std::unique_ptr<Device> makeCudaDevice(int gpu);

} // namespace kernelcam
