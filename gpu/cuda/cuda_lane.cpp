#include "base/error.h"
#include "cpu/simd.h"
#include "cpu/threads.h"
#include "cuda/check.h"
#include "cuda/device.h"
#include "cuda/device_buffer.h"
#include "cuda/device_guard.h"
#include "cuda/device_pool.h"
#include "cuda/mapping.h"
#include "cuda/memory.h"
#include "cuda/timed_stream.h"
#include "engine/lane.h"

#include <deque>

namespace kernelcam {
namespace {

class CudaLane final : public Lane {
public:
    explicit CudaLane(GpuInfo gpu)
        : Lane(&PassInfo::makeCudaPass, makeCudaJpegDecoder()), gpu_(std::move(gpu))
    {
    }

    Output process(const Request& request, MemoryMode memory) override
    {
        const DeviceGuard guard(gpu_.index);
        downloads_.clear();
        spareCount_ = 0;
        callersStream_ = request.frame.isOnDevice ? request.callersStream : std::nullopt;
        for (int plane = 0; callersStream_ && plane < request.frame.layout.planeCount(); ++plane)
            checkIsOnGpu(request.frame.planes[plane].data, gpu_.index);
        return Lane::process(request, memory);
    }

    bool decode(const Image& frame) override
    {
        const DeviceGuard guard(gpu_.index);
        return Lane::decode(frame);
    }

private:
    Image acquire(const Layout& layout) override
    {
        return callersStream_ ? results_.acquire(layout) : Lane::acquire(layout);
    }

    ImageView placeOfRendering(const Image& image, MemoryMode memory) override
    {
        if (const ImageView mapped = mapIfPossible(image); memory == MemoryMode::ZeroCopy && mapped.planes[0])
            return mapped;
        DeviceBuffer& buffer = spareCount_ < spares_.size() ? spares_[spareCount_] : spares_.emplace_back();
        ++spareCount_;
        buffer.resize(byteSpanOf(image));
        return downloads_.emplace_back(movedTo(image, buffer.as<std::uint8_t>()), image).first;
    }

    std::vector<Place> begin(const Plan& plan, const std::vector<Image>& images, MemoryMode memory) override
    {
        // Freeing device memory waits for the whole GPU, so buffers that this plan does not need are kept for
        // a later one.
        buffers_.resize(std::max(buffers_.size(), plan.buffers.size()));
        makesTables_ = std::ranges::count(plan.planes, PixelFormat::Table, &Plan::PlaneUse::format) > 0;
        timesDownloads_ = false;
        std::vector<Place> places(plan.planes.size());
        if (plan.nodes.empty())
            return places;
        for (std::size_t i = Plan::framePlane + 1; i < places.size(); ++i)
            places[i] = placeOf(plan, plan.planes[i], images[i]);
        timesDownloads_ = memory != MemoryMode::Resident && !downloads_.empty();

        const Image& given = images[Plan::framePlane];
        const Image& frame = given.buffer || given.isOnDevice ? given : pinnedCopyOf(given);
        ImageView& read = places[Plan::framePlane].read;
        if (callersStream_) {
            stream_.follow(*callersStream_);
            read = isPadded(frame) ? ImageView(frame) : repacked(frame);
            return places;
        }
        // Mapping the frame also pins it, which DMA needs for full speed.
        const ImageView mapped = frame.buffer ? mapIfPossible(frame) : ImageView{};
        const bool isUploaded = frame.buffer && !(plan.crossesBus && mapped.planes[0]);
        if (frame.isOnDevice)
            read = frame;

        else
            read = isUploaded ? roomFor(frame) : mapped;

        if (memory == MemoryMode::Resident) {
            if (isUploaded)
                transfer(frame, read);
            stream_.finish();
        }
        stream_.startTiming();
        if (isUploaded && memory != MemoryMode::Resident) {
            transfer(frame, read);
            stream_.endStep("Upload");
        }
        return places;
    }

    ImageView roomFor(const ImageView& padded)
    {
        uploaded_.resize(byteSpanOf(padded));
        return movedTo(padded, uploaded_.as<std::uint8_t>());
    }

    // The caller's own memory may be neither whole pages nor padded, so it is never mapped. Sending it in
    // slabs while
    // it is being copied is slower than this, because the kernel then cannot use both directions of the bus
    // at once.
    const Image& pinnedCopyOf(const ImageView& frame)
    {
        if (!staged_ || staged_.layout != frame.layout)
            staged_ = ImagePool().acquire(frame.layout);
        for (int plane = 0; plane < frame.layout.planeCount(); ++plane) {
            const int rowBytes = frame.layout.rowBytes(plane);
            forEachBand({rowBytes, frame.layout.rowCount(plane)}, [&](int top, int bottom) {
                copyPastCaches(frame.planes[plane], staged_.planes[plane],
                               {0, top, {rowBytes, bottom - top}});
            });
        }
        return staged_;
    }

    // Tells whether kernels may read the frame in whole vectors, as they do the project's own images.
    static bool isPadded(const ImageView& frame)
    {
        const auto isAligned = [](Plane plane) {
            return (reinterpret_cast<std::uintptr_t>(plane.data) | plane.pitch) % 16 == 0;
        };
        return frame.layout.width % 64 == 0 && std::ranges::all_of(frame.planes, isAligned);
    }

    ImageView repacked(const ImageView& frame)
    {
        uploaded_.resize(paddedByteCount(frame.layout));
        const ImageView padded = paddedView(frame.layout, uploaded_.as<std::uint8_t>());
        for (int plane = 0; plane < frame.layout.planeCount(); ++plane) {
            const int rowBytes = frame.layout.rowBytes(plane);
            checkCuda(cudaMemcpy2DAsync(
                          padded.planes[plane].data, padded.planes[plane].pitch, frame.planes[plane].data,
                          std::max<std::ptrdiff_t>(frame.planes[plane].pitch, rowBytes), rowBytes,
                          frame.layout.rowCount(plane), cudaMemcpyDefault, stream_.get()),
                      "copying a picture");
        }
        return padded;
    }

    // A plane that only later passes read stays on the device. One that is wanted goes to `result` as well.
    Place placeOf(const Plan& plan, const Plan::PlaneUse& use, const Image& result)
    {
        if (result.isOnDevice)
            return {result, {result.planes[0]}};
        const Plane mapped = result ? mapIfPossible(result).planes[0] : Plane{};
        const bool isDownloaded = result && !(plan.crossesBus && mapped);
        Plane onDevice = use.buffer >= 0 ? buffers_[use.buffer].plane(use.size, use.format) : Plane{};
        // The result could not be pinned, so it needs device memory that no later pass reuses.
        if (isDownloaded && plan.crossesBus)
            onDevice = placeOfRendering(result, MemoryMode::Copy).planes[0];
        const ImageView image{use.layout(), {onDevice}};
        if (isDownloaded && !plan.crossesBus)
            downloads_.emplace_back(image, result);
        return {image, {onDevice, plan.crossesBus ? mapped : Plane{}}};
    }

    void endPass(std::string_view title) override
    {
        if (callersStream_)
            untimed_.passes.push_back({std::string(title), 0});
        else
            stream_.endStep(title);
    }

    void wait() override { checkCuda(cudaStreamSynchronize(stream()), "filtering"); }

    Timings finish() override
    {
        if (callersStream_) {
            stream_.lead(*callersStream_);
            if (makesTables_)
                stream_.finish();
            return std::exchange(untimed_, {});
        }
        for (const auto& [from, to] : downloads_)
            transfer(from, to);
        if (timesDownloads_)
            stream_.endStep("Download");
        return stream_.finish();
    }

    CUstream_st* stream() const override { return stream_.get(); }

    // The result has no planes if the card cannot map host memory, or the system will pin no more.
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
    Image staged_;
    DeviceBuffer uploaded_;
    std::vector<DeviceBuffer> buffers_;
    // These hold results that are written on the device, and are then downloaded.
    std::deque<DeviceBuffer> spares_;
    std::size_t spareCount_ = 0;
    DevicePool results_;
    std::vector<std::pair<ImageView, ImageView>> downloads_;
    std::optional<cudaStream_t> callersStream_;
    Timings untimed_;
    bool timesDownloads_ = false;
    bool makesTables_ = false;
    TimedStream stream_; // This is declared last, so that its work ends before the memory is freed.
};

} // namespace

std::unique_ptr<Lane> makeCudaLane(const GpuInfo& gpu)
{
    const DeviceGuard guard(gpu.index);
    return std::make_unique<CudaLane>(gpu);
}

void orderCudaStreams(int gpu, CUstream_st* first, CUstream_st* second)
{
    const DeviceGuard guard(gpu);
    TimedStream::order(first, second);
}

} // namespace kernelcam
