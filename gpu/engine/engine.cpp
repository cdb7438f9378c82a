#include "engine/engine.h"

#include "base/error.h"
#include "cpu/cpu_lane.h"
#include "cpu/simd.h"
#include "cpu/threads.h"
#include "engine/self_test.h"

#include <fmt/format.h>
#include <utility>

namespace kernelcam {
namespace {

MemoryMode usableMemory(MemoryMode wanted, const GpuInfo& gpu)
{
    return wanted == MemoryMode::ZeroCopy && !gpu.mapsHostMemory ? MemoryMode::Copy : wanted;
}

GpuInfo findWorkingGpu(const EngineOptions& options)
{
    const std::vector<GpuInfo> gpus = options.findGpus();
    if (options.gpu < 0 || options.gpu >= std::ssize(gpus)) {
        throw CudaError(
            fmt::format("There is no GPU {}: this computer has {}, numbered from 0. See `kernelcam devices`.",
                        options.gpu, gpus.size()));
    }
    const GpuInfo& gpu = gpus[options.gpu];
    selfTest(*options.makeGpuLane(gpu), usableMemory(options.memory, gpu));
    return gpu;
}

} // namespace

Engine::Engine(EngineOptions options) : options_(std::move(options))
{
    choose({options_.backend != Backend::Cpu, options_.memory});
}

void Engine::choose(EngineChoice choice)
{
    choice_ = choice;
    if (choice.onGpu)
        gpuFailure_.clear();
    if (choice.onGpu && !gpu_ && !startingGpu_.valid())
        startGpu();
    settle();
}

Output Engine::process(const Request& request)
{
    const auto start = SteadyClock::now();
    checkFrameSize(request.frame.layout.size(), "The frame");
    if (startingGpu_.valid() &&
        startingGpu_.wait_for(SteadyClock::duration::zero()) == std::future_status::ready)
        adoptGpu();

    if (request.frame.isOnDevice && !status_->onGpu)
        throw UsageError(
            "The frame is on a GPU, and this engine runs on the CPU. Move the frame to the host first.");

    Output output;
    try {
        output = lane().process(request, status_->memory);
    } catch (const CudaError& error) {
        // The usual cause is a full card, and models that no view needs may be what fills it.
        if (lane_ && lane_->passes().freeIdleModels())
            return process(request);
        if (request.frame.isOnDevice) // The CPU cannot read a frame that is on the device.
            throw;
        giveUpGpu(error);
        output = lane().process(request, status_->memory);
    } catch (const std::bad_alloc&) {
        const Layout& layout = request.frame.layout;
        throw Error(fmt::format(
            "There is not enough memory for these views of a {}x{} picture, each of which needs {} MiB or "
            "more. Ask for fewer, use a smaller picture, or close other programs.",
            layout.width, layout.height, divideRoundingUp(layout.width * layout.height, 1 << 20)));
    }
    output.engine = status_;
    output.timings.wallMs = millisecondsSince(start);
    return output;
}

bool Engine::decode(const Image& frame)
try {
    return lane().decode(frame);
} catch (const CudaError& error) {
    giveUpGpu(error);
    return lane().decode(frame);
}

Lane& Engine::lane()
{
    if (!lane_) {
        lane_ = status_->onGpu && gpu_ ? options_.makeGpuLane(*gpu_)
                                       : std::make_unique<CpuLane>(options_.passClock);
        lane_->passes().inherit(std::exchange(bequests_, {}));
    }
    return *lane_;
}

void Engine::startGpu()
{
    std::packaged_task<GpuInfo()> start([this] { return findWorkingGpu(options_); });
    startingGpu_ = start.get_future();
    if (options_.backend != Backend::Cuda && options_.onGpuSettled) {
        starter_ = std::jthread([this, start = std::move(start)]() mutable {
            start();
            options_.onGpuSettled();
        });
    } else {
        start();
        adoptGpu();
    }
}

void Engine::adoptGpu()
{
    try {
        gpu_ = startingGpu_.get();
        settle();
    } catch (const CudaError& error) {
        giveUpGpu(error);
    }
}

void Engine::giveUpGpu(const CudaError& error)
{
    if (options_.backend == Backend::Cuda)
        throw error;
    gpu_.reset();
    gpuFailure_ = error.what();
    settle();
}

void Engine::settle()
{
    EngineStatus status;
    if (choice_.onGpu && gpu_) {
        status = {.onGpu = true,
                  .memory = usableMemory(choice_.memory, *gpu_),
                  .device = gpu_->name,
                  .architecture = gpu_->architecture};
    } else {
        const int threads = cpuThreadCount();
        status = {
            .gpuStarting = choice_.onGpu && startingGpu_.valid(),
            .device =
                fmt::format("CPU ({}, {} thread{})", simdTargetName(), threads, threads == 1 ? "" : "s"),
            .fallbackReason = choice_.onGpu ? gpuFailure_ : "",
        };
    }
    if (lane_ && status_->onGpu != status.onGpu)
        bequests_ = std::exchange(lane_, nullptr)->passes().bequests();
    status_ = std::make_shared<EngineStatus>(std::move(status));
}

} // namespace kernelcam
