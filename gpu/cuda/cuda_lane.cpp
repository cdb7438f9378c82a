#include "cuda/check.h"
#include "cuda/device.h"
#include "cuda/device_buffer.h"
#include "cuda/mapping.h"
#include "cuda/timed_stream.h"
#include "engine/lane.h"

namespace kernelcam {
namespace {

class CudaLane final : public Lane {
public:
    explicit CudaLane(GpuInfo gpu) : Lane(&PassInfo::makeCudaPass), gpu_(std::move(gpu)) {}

    Output process(const Request& request, MemoryMode memory) override
    {
        checkCuda(cudaSetDevice(gpu_.index), "starting");
        return Lane::process(request, memory);
    }

private:
    std::vector<Place> begin(const Plan& plan, const std::vector<Image>& images, MemoryMode memory) override
    {
        buffers_.resize(plan.buffers.size());
        downloads_.clear();
        timesTransfers_ = memory == MemoryMode::Copy && !plan.nodes.empty();
        std::vector<Place> places(plan.planes.size());
        if (plan.nodes.empty())
            return places;

        // The caller's own memory may be neither whole pages nor padded, so it is never mapped.
        const Image& given = images[Plan::framePlane];
        frame_ = given.buffer ? given : staging_.copyOf(given);
        const ImageView mappedFrame = mapIfPossible(frame_);
        uploaded_.resize(plan.crossesBus ? 0 : byteSpanOf(frame_));
        const ImageView frame = plan.crossesBus ? mappedFrame : movedTo(frame_, uploaded_.as<std::uint8_t>());
        places[Plan::framePlane].read = frame;
        for (std::size_t i = Plan::framePlane + 1; i < places.size(); ++i)
            places[i] = placeOf(plan, plan.planes[i], images[i]);

        if (memory == MemoryMode::Resident) {
            transfer(frame_, frame);
            stream_.finish();
        }
        stream_.startTiming();
        if (timesTransfers_) {
            transfer(frame_, frame);
            stream_.endStep("Upload");
        }
        return places;
    }

    // A plane that only later passes read stays on the device. One that is wanted goes to `result` as well.
    Place placeOf(const Plan& plan, const Plan::PlaneUse& use, const Image& result)
    {
        const Plane onDevice = use.buffer >= 0 ? buffers_[use.buffer].plane(plan.size, use.format) : Plane{};
        const ImageView image{{plan.size.width, plan.size.height, use.format}, {onDevice}};
        const Plane mapped = result ? mapIfPossible(result).planes[0] : Plane{};
        if (result && !plan.crossesBus)
            downloads_.emplace_back(image, result);
        return {image, {onDevice, plan.crossesBus ? mapped : Plane{}}};
    }

    void endPass(std::string_view title) override { stream_.endStep(title); }

    Timings finish() override
    {
        for (const auto& [from, to] : downloads_)
            transfer(from, to);
        if (timesTransfers_)
            stream_.endStep("Download");
        Timings timings = stream_.finish();
        frame_ = {};
        return timings;
    }

    CUstream_st* stream() const override { return stream_.get(); }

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
    Image frame_; // It is held until the GPU has read it.
    DeviceBuffer uploaded_;
    std::vector<DeviceBuffer> buffers_;
    std::vector<std::pair<ImageView, ImageView>> downloads_;
    bool timesTransfers_ = false;
    TimedStream stream_; // Declared last, so it drains before the memory goes.
};

} // namespace

std::unique_ptr<Lane> makeCudaLane(const GpuInfo& gpu)
{
    checkCuda(cudaSetDevice(gpu.index), "starting");
    return std::make_unique<CudaLane>(gpu);
}

} // namespace kernelcam
