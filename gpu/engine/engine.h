#pragma once

#include "core/error.h"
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

struct Request {
    const Image& frame; // A pooled one is read in place, and may itself be returned as the source view.
    const Settings& settings;
    const Views& views;
    Continuity continuity = Continuity::Next;
    bool wantsReadouts = false;
    const View* histogramOf = nullptr;
    int strand = 0; // Each has filters' memory of its own, so two settings can run on one source.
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
    Report report;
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

    Output process(const Request& request);
    Output process(const Image& frame, const Settings& settings, const Views& views,
                   Continuity continuity = Continuity::Next)
    {
        return process({frame, settings, views, continuity});
    }

    // What filters have learnt survives a change of transfers, but not one between CPU and GPU.
    // A GPU that has failed is tried again.
    void choose(EngineChoice choice);

    // Releases a strand's memory.
    void forget(int strand);

    const EngineStatus& status() const { return *status_; }

private:
    Output runLanes(const Request& request);
    void startGpu();
    void adoptGpu();
    void giveUpGpu(const CudaError& error);
    void settle();

    const EngineOptions options_;
    EngineChoice choice_;
    std::optional<GpuInfo> gpu_; // Once it has passed its self-test, and until it fails.
    std::string gpuFailure_;
    ImagePool pool_;
    std::map<std::pair<int, const View*>, std::unique_ptr<Lane>> lanes_; // By strand and variant.
    std::shared_ptr<const EngineStatus> status_;
    std::future<GpuInfo> startingGpu_;
    std::jthread starter_; // Declared last, so it is joined first.
};

} // namespace kernelcam
