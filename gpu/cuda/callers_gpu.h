#pragma once

#include "core/image.h"

#include <memory>

struct CUstream_st;

namespace kernelcam {

// Describes a picture in which rows, pixels and the bytes of a pixel may each be any distance apart, even a
// negative one.
struct StridedImage {
    Layout layout;
    std::uint8_t* data;
    std::ptrdiff_t rowStride;
    std::ptrdiff_t pixelStride;
    std::ptrdiff_t byteStride;

    int pixelBytes() const { return layout.rowBytes(0) / layout.width; }
};

// Does the work on a caller's own streams that lies between its tensors and the engine.
// Threads: any. Each function throws CudaError.
class CallersGpu {
public:
    CallersGpu() = default;
    CallersGpu(const CallersGpu&) = delete;
    CallersGpu& operator=(const CallersGpu&) = delete;
    virtual ~CallersGpu() = default;

    // Returns a copy on the device, with no gap between its pixels or its rows. Throws UsageError unless the
    // picture is in this GPU's memory.
    virtual Image packedCopy(const StridedImage& picture, CUstream_st* stream) = 0;

    // Returns such a copy in host memory, and waits until it is there.
    virtual Image hostCopy(const ImageView& picture, CUstream_st* stream) = 0;

    // Notes that the work which the stream has queued so far reads a frame, and keeps the frame until that is
    // done.
    virtual void noteInUse(const Image& frame, CUstream_st* stream) = 0;

    // Waits until at most `most` of those frames are in use, and returns how many are. They are the newest
    // ones.
    virtual int framesInUse(int most) = 0;
};

std::shared_ptr<CallersGpu> makeCallersGpu(int gpu);

} // namespace kernelcam
