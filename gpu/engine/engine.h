#pragma once

#include "core/error.h"
#include "cuda/device.h"
#include "engine/lane.h"

#include <functional>
#include <future>
#include <thread>

namespace kernelcam {

enum class Backend : std::uint8_t {
    Auto, // CUDA while it works, and otherwise the CPU.
    Cuda, // CUDA or an error.
    Cpu,
};

struct EngineOptions {
    Backend backend = Backend::Auto;
    MemoryMode memory = MemoryMode::ZeroCopy;
    int gpu = 0;

    // Unless the backend is Cuda: if set, the CPU serves while the GPU starts, and this is called, on another
    // thread, once the next frame would find the matter settled.
    std::function<void()> onGpuSettled{};

    SharedClock passClock = realClock(); // It times the passes on the CPU.

    // Replaced by tests, to have a GPU that misbehaves.
    std::function<std::vector<GpuInfo>()> findGpus = listGpus;
    std::function<std::unique_ptr<Lane>(const GpuInfo&)> makeGpuLane = makeCudaLane;
};

struct EngineChoice {
    bool onGpu = true;
    MemoryMode memory = MemoryMode::ZeroCopy;

    bool operator==(const EngineChoice&) const = default;
};

// Runs chains on the GPU while that works, and otherwise on the CPU.
// Threads: one at a time. Separate engines are independent.
class Engine {
public:
    // With Backend::Cuda, throws CudaError unless the GPU passes its self-test.
    explicit Engine(EngineOptions options = {});

    Output process(const Request& request);
    Output process(const Image& frame, const Chain& chain, const Views& views,
                   Continuity continuity = Continuity::Next)
    {
        return process({frame, {chain, views}, continuity});
    }

    // Decodes a compressed frame, so that process() finds that done. Returns false if the JPEG is damaged, or
    // is of a kind that is left to libjpeg. No step has seen it then, whereas process() would throw Error.
    bool decode(const Image& frame);

    // What steps have learnt survives a change of transfers, but not one between CPU and GPU.
    // A GPU that has failed is tried again.
    void choose(EngineChoice choice);

    const EngineStatus& status() const { return *status_; }

private:
    Lane& lane();
    void startGpu();
    void adoptGpu();
    void giveUpGpu(const CudaError& error);
    void settle();

    const EngineOptions options_;
    EngineChoice choice_;
    std::optional<GpuInfo> gpu_; // Once it has passed its self-test, and until it fails.
    std::string gpuFailure_;
    std::unique_ptr<Lane> lane_; // It is made for the first frame that it serves.
    std::shared_ptr<const EngineStatus> status_;
    std::future<GpuInfo> startingGpu_;
    std::jthread starter_; // Declared last, so it is joined first.
};

} // namespace kernelcam
