#pragma once

#include "base/error.h"
#include "cuda/device.h"
#include "engine/lane.h"

#include <functional>
#include <future>
#include <thread>

namespace kernelcam {

enum class Backend : std::uint8_t {
    Auto, // Use CUDA while it works, and otherwise the CPU.
    Cuda, // Use CUDA, or fail.
    Cpu,
};

struct EngineOptions {
    Backend backend = Backend::Auto;
    MemoryMode memory = MemoryMode::ZeroCopy;
    int gpu = 0;

    // If this is set, the CPU filters frames while the GPU starts. It is called on another thread, once the
    // GPU has either started or failed. Backend::Cuda ignores it.
    std::function<void()> onGpuSettled{};

    SharedClock passClock = realClock(); // It times the passes on the CPU.

    // Tests replace these, to get a GPU that misbehaves.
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

    // Decodes a compressed frame ahead of process(). Returns false if the JPEG is damaged, or is of a kind
    // that is left to libjpeg. No step has seen the frame then, so the caller can try another way. process()
    // would throw Error for such a frame.
    bool decode(const Image& frame);

    // Ids and counts survive any change. A model survives a change of memory mode, but not a change between
    // CPU and GPU. A GPU that has failed is tried again.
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
    std::optional<GpuInfo> gpu_; // This is set once the GPU has passed its self-test, and until it fails.
    std::string gpuFailure_;
    std::unique_ptr<Lane> lane_; // It is made for the first frame that it serves.
    PassStore::Bequests bequests_;
    std::shared_ptr<const EngineStatus> status_;
    std::future<GpuInfo> startingGpu_;
    std::jthread starter_; // This is declared last, so that it is joined first.
};

} // namespace kernelcam
