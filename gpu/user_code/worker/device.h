#pragma once

#include "user_code/worker/protocol.h"

#include <memory>
#include <string>
#include <vector>

namespace kernelcam {

// A device is a processor that runs kernels. Each call throws std::runtime_error with words for the user.
class Device {
public:
    Device() = default;
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    virtual ~Device() = default;

    virtual bool usesDeviceMemory() const { return false; }
    virtual void load(const std::string& binary) = 0;
    // Returns once all the launches are done. The job's arguments are changed into those that the kernels
    // take.
    virtual WorkerReply run(WorkerJob& job) = 0;
};

// `pages` is the memory that the worker shares with the engine.
std::unique_ptr<Device> makeCpuDevice(std::uint8_t* pages);
std::unique_ptr<Device> makeCudaDevice(const WorkerSetup& setup, std::uint8_t* pages);
// This one runs a traced build, and leaves a TrialResult at the start of the pages.
std::unique_ptr<Device> makeTrialDevice(std::uint8_t* pages);

// Turns each offset into an address, and returns a pointer to each argument. `placeOf` gives the address of a
// region, and `textureOf` the handle of a texture.
template <typename PlaceOf, typename TextureOf>
std::vector<void*> settleArguments(WorkerLaunch& launch, PlaceOf placeOf, TextureOf textureOf)
{
    std::vector<void*> pointers;
    for (std::size_t i = 0; i < launch.argumentCount; ++i) {
        WorkerArgument& argument = launch.arguments.at(i);
        auto& first = *reinterpret_cast<std::uint64_t*>(argument.bytes.data());
        if (argument.region >= 0)
            first = argument.texture.width > 0 ? textureOf(argument) : first + placeOf(argument.region);
        pointers.push_back(argument.bytes.data());
    }
    return pointers;
}

} // namespace kernelcam
