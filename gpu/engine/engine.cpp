#include "engine/engine.h"

#include "core/error.h"
#include "cpu/cpu_lane.h"
#include "cpu/simd.h"
#include "cpu/threads.h"
#include "engine/run_lane.h"
#include "engine/self_test.h"

#include <fmt/core.h>

namespace kernelcam {

const Image* Output::find(const View& view) const
{
    const auto found = std::ranges::find(views, &view, &ViewImage::view);
    return found == views.end() ? nullptr : &found->image;
}

Engine::Engine(EngineOptions options) : options_(std::move(options))
{
    useCpu("", options_.backend != Backend::Cpu);
    if (options_.backend == Backend::Cpu)
        return;
    std::packaged_task<StartedGpu()> start([this] { return startGpu(); });
    startingGpu_ = start.get_future();
    if (options_.backend == Backend::Auto && options_.onGpuSettled) {
        starter_ = std::jthread([this, start = std::move(start)]() mutable {
            start();
            options_.onGpuSettled();
        });
    } else {
        start();
        adoptGpu();
    }
}

Output Engine::process(const Image& frame, const Settings& settings, const Views& views,
                       Continuity continuity)
{
    const auto start = Clock::now();
    checkFrameSize(frame.layout.size(), "The frame");
    if (startingGpu_.valid() && startingGpu_.wait_for(Clock::duration::zero()) == std::future_status::ready)
        adoptGpu();

    Output output;
    try {
        output = runLane(*lane_, pool_, {frame, settings, views, continuity, status_->memory});
    } catch (const CudaError& error) {
        if (options_.backend == Backend::Cuda)
            throw;
        useCpu(error.what());
        pool_ = ImagePool(); // The failed frame's buffers may have been written late.
        output = runLane(*lane_, pool_, {frame, settings, views, Continuity::Fresh, status_->memory});
    }
    output.engine = status_;
    output.timings.wallMs = millisecondsSince(start);
    return output;
}

Engine::StartedGpu Engine::startGpu() const
{
    const std::vector<GpuInfo> gpus = options_.findGpus();
    if (options_.gpu < 0 || options_.gpu >= std::ssize(gpus)) {
        throw CudaError(
            fmt::format("There is no GPU {}: this computer has {}, numbered from 0. See `kernelcam devices`.",
                        options_.gpu, gpus.size()));
    }
    const GpuInfo& info = gpus[options_.gpu];
    const bool mustCopy = options_.memory == MemoryMode::ZeroCopy && !info.mapsHostMemory;
    StartedGpu gpu{info, mustCopy ? MemoryMode::Copy : options_.memory, options_.makeGpuLane(info)};
    selfTest(*gpu.lane, gpu.memory);
    return gpu;
}

void Engine::adoptGpu()
{
    try {
        StartedGpu gpu = startingGpu_.get();
        lane_ = std::move(gpu.lane);
        status_ = std::make_shared<EngineStatus>(
            EngineStatus{.onGpu = true, .memory = gpu.memory, .device = std::move(gpu.info.name)});
    } catch (const CudaError& error) {
        if (options_.backend == Backend::Cuda)
            throw;
        useCpu(error.what());
    }
}

void Engine::useCpu(std::string reason, bool gpuStarting)
{
    if (!lane_ || status_->onGpu)
        lane_ = makeCpuLane();
    const int threads = cpuThreadCount();
    status_ = std::make_shared<EngineStatus>(EngineStatus{
        .gpuStarting = gpuStarting,
        .device = fmt::format("CPU ({}, {} thread{})", simdTargetName(), threads, threads == 1 ? "" : "s"),
        .fallbackReason = std::move(reason),
    });
}

} // namespace kernelcam
