#pragma once

#include "core/lane.h"
#include "cuda/device.h"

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

    // With Auto: if set, the CPU serves while the GPU starts, and this is called, on another
    // thread, once the next frame would find the matter settled.
    std::function<void()> onGpuSettled{};

    // Replaced by tests, to have a GPU that misbehaves.
    std::function<std::vector<GpuInfo>()> findGpus = listGpus;
    std::function<std::unique_ptr<Lane>(const GpuInfo&)> makeGpuLane = makeCudaLane;
};

struct EngineStatus {
    bool onGpu = false;
    bool gpuStarting = false;
    MemoryMode memory = MemoryMode::ZeroCopy; // Meaningful on the GPU only.
    std::string device{};
    std::string fallbackReason{}; // Why the CPU runs although it was not asked for.

    std::string_view backendName() const { return onGpu ? "cuda" : "cpu"; }
    std::string_view memoryName() const { return memory == MemoryMode::ZeroCopy ? "zero-copy" : "copy"; }
};

struct Output {
    std::vector<ViewImage> views; // In the order that they were asked for.
    Timings timings;
    std::shared_ptr<const EngineStatus> engine; // The same object for as long as nothing changes.

    // Null if the view was not asked for.
    const Image* find(const View& view) const;
};

// Frame, settings and wanted views in; pictures and timings out.
// Threads: one at a time. Separate engines are independent.
class Engine {
public:
    // With Backend::Cuda, throws CudaError unless the GPU passes its self-test.
    explicit Engine(EngineOptions options = {});

    // A pooled frame is read in place, and may itself be returned as the source view.
    Output process(const Image& frame, const Settings& settings, const Views& views,
                   Continuity continuity = Continuity::Next);

    const EngineStatus& status() const { return *status_; }

private:
    struct StartedGpu {
        GpuInfo info;
        MemoryMode memory;
        std::unique_ptr<Lane> lane;
    };

    StartedGpu startGpu() const;
    void adoptGpu();
    void useCpu(std::string reason, bool gpuStarting = false);

    EngineOptions options_;
    ImagePool pool_;
    std::unique_ptr<Lane> lane_;
    std::shared_ptr<const EngineStatus> status_;
    std::future<StartedGpu> startingGpu_;
    std::jthread starter_; // Declared last, so it is joined first.
};

} // namespace kernelcam
