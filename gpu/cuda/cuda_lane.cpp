#include "cuda/check.h"
#include "cuda/device.h"
#include "cuda/device_buffer.h"
#include "cuda/mapping.h"
#include "cuda/timed_stream.h"

namespace kernelcam {
namespace {

class CudaLane final : public Lane {
public:
    explicit CudaLane(GpuInfo gpu) : gpu_(std::move(gpu)) {}

    Timings run(Work work) override
    {
        checkCuda(cudaSetDevice(gpu_.index), "starting");
        keepPassesFor(work.plan, &Filter::makeCudaPass);
        if (work.plan.filters.empty()) {
            planes_.clear();
            return stream_.finish();
        }
        // The caller's own memory may be neither whole pages nor padded, so it is never mapped.
        const Image frame = work.frame.buffer ? work.frame : staging_.copyOf(work.frame);
        address(work, frame);

        if (work.memory == MemoryMode::Resident) {
            transfer(frame, work.job.frame);
            stream_.finish();
        }
        stream_.startTiming();
        if (work.memory == MemoryMode::Copy) {
            transfer(frame, work.job.frame);
            stream_.endStep("Upload");
        }
        forEachPass(work.plan, [&](const Filter& filter, Pass& pass) {
            pass.run(work.job);
            stream_.endStep(filter.title);
        });
        if (work.memory != MemoryMode::ZeroCopy) {
            for (const auto& [view, image] : work.results)
                transfer({image.layout, {work.job.input(*view)}}, image);
        }
        if (work.memory == MemoryMode::Copy)
            stream_.endStep("Download");
        Timings timings = stream_.finish();
        gatherReport(work);
        return timings;
    }

private:
    // Gives the job the addresses of the frame and of every view.
    void address(Work& work, const Image& frame)
    {
        Job& job = work.job;
        job.stream = stream_.get();
        job.crossesBus = work.memory == MemoryMode::ZeroCopy;
        const ImageView mappedFrame = mapIfPossible(frame);
        frame_.resize(job.crossesBus ? 0 : byteSpanOf(frame));
        job.frame = job.crossesBus ? mappedFrame : movedTo(frame, frame_.as<std::uint8_t>());

        const auto onDevice = [&](const View* view) {
            return planes_[view].plane(job.size, view->formatUnder(job.settings));
        };
        for (const auto& [view, image] : work.results) {
            const Plane mapped = mapIfPossible(image).planes[0];
            const bool staysOnDevice = !job.crossesBus || contains(work.plan.inputs, *view);
            job.slots.push_back(
                {view, {staysOnDevice ? onDevice(view) : Plane{}, job.crossesBus ? mapped : Plane{}}});
        }
        for (const View* view : work.plan.inputs) {
            if (!job.output(*view))
                job.slots.push_back({view, {onDevice(view), {}}});
        }
        std::erase_if(planes_, [&](const auto& entry) { return !job.input(*entry.first); });
    }

    // Mapping also pins, which DMA needs for full speed.
    ImageView mapIfPossible(const Image& image) const
    {
        return gpu_.mapsHostMemory ? mapToDevice(image) : ImageView{};
    }

    // Both sides are padded alike, so one linear copy moves every plane.
    void transfer(const ImageView& from, const ImageView& to)
    {
        checkCuda(cudaMemcpyAsync(to.planes[0].data, from.planes[0].data, byteSpanOf(from), cudaMemcpyDefault,
                                  stream_.get()),
                  "copying a picture");
    }

    GpuInfo gpu_;
    ImagePool staging_;
    DeviceBuffer frame_;
    std::map<const View*, DeviceBuffer> planes_;
    TimedStream stream_; // Declared last, so it drains before the memory goes.
};

} // namespace

std::unique_ptr<Lane> makeCudaLane(const GpuInfo& gpu)
{
    checkCuda(cudaSetDevice(gpu.index), "starting");
    return std::make_unique<CudaLane>(gpu);
}

} // namespace kernelcam
