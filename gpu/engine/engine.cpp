#include "engine/engine.h"

#include "core/error.h"
#include "cpu/cpu_lane.h"
#include "cpu/simd.h"
#include "cpu/threads.h"
#include "engine/run_lane.h"
#include "engine/self_test.h"

#include <fmt/format.h>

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

void addVariant(Output& output, const View& view, const Output& part)
{
    double ms = 0;
    for (const PassTime& pass : part.timings.passes)
        ms += pass.ms;
    output.timings.passes.push_back({view.title, ms});
    if (output.timings.gpuMs)
        *output.timings.gpuMs += ms;
    output.views.push_back({&view, part.views.front().image});
    output.report.readouts.push_back(
        {&view, fmt::format("{} {:.{}f} ms", part.timings.gpuMs ? "GPU" : "CPU", ms, ms < 10 ? 2 : 0)});
    for (Readout readout : part.report.readouts) {
        readout.view = &view;
        output.report.readouts.push_back(std::move(readout));
    }
    if (part.report.histogram) {
        output.report.histogram = part.report.histogram;
        output.report.histogram->view = &view;
    }
}

} // namespace

const Image* Output::find(const View& view) const
{
    const auto found = std::ranges::find(views, &view, &ViewImage::view);
    return found == views.end() ? nullptr : &found->image;
}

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

    Output output;
    try {
        output = runLanes(request);
    } catch (const CudaError& error) {
        giveUpGpu(error);
        pool_ = ImagePool(); // The failed frame's buffers may have been written late.
        output = runLanes(request);
    }
    output.engine = status_;
    output.timings.wallMs = millisecondsSince(start);
    return output;
}

void Engine::forget(int strand)
{
    std::erase_if(lanes_, [strand](const auto& lane) { return lane.first.first == strand; });
}

Output Engine::runLanes(const Request& request)
{
    std::erase_if(lanes_, [&](const auto& lane) {
        const auto [strand, variant] = lane.first;
        return strand == request.strand && variant != nullptr && !contains(request.views, *variant);
    });
    const auto run = [&](const View* variant, const Settings& settings, const Views& views,
                         const View* histogramOf) {
        std::unique_ptr<Lane>& lane = lanes_[{request.strand, variant}];
        if (!lane)
            lane = status_->onGpu && gpu_ ? options_.makeGpuLane(*gpu_) : makeCpuLane(options_.passClock);
        return runLane(
            *lane, status_->onGpu ? status_->memory : MemoryMode::Resident, pool_,
            {request.frame, settings, views, request.continuity, request.wantsReadouts, histogramOf});
    };
    const auto isVariant = [](const View* view) { return view != nullptr && view->variant.of != nullptr; };

    Views plain = request.views;
    const bool hasVariants = std::erase_if(plain, isVariant) > 0;
    Output output =
        run(nullptr, request.settings, plain, isVariant(request.histogramOf) ? nullptr : request.histogramOf);
    if (!hasVariants)
        return output;
    for (const View* view : request.views) {
        if (isVariant(view) && output.find(*view) == nullptr) {
            const View* of = view->variant.of;
            addVariant(output, *view,
                       run(view, request.settings.variedFor(*view), {of},
                           view == request.histogramOf ? of : nullptr));
        }
    }
    std::ranges::sort(output.views, {},
                      [&](const ViewImage& made) { return std::ranges::find(request.views, made.view); });
    return output;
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
        status = {.onGpu = true, .memory = usableMemory(choice_.memory, *gpu_), .device = gpu_->name};
    } else {
        const int threads = cpuThreadCount();
        status = {
            .gpuStarting = choice_.onGpu && startingGpu_.valid(),
            .device =
                fmt::format("CPU ({}, {} thread{})", simdTargetName(), threads, threads == 1 ? "" : "s"),
            .fallbackReason = choice_.onGpu ? gpuFailure_ : "",
        };
    }
    if (status_ && status_->onGpu != status.onGpu)
        lanes_.clear();
    status_ = std::make_shared<EngineStatus>(std::move(status));
}

} // namespace kernelcam
