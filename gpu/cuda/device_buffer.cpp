#include "cuda/device_buffer.h"

#include "cuda/check.h"
#include "cuda/mapping.h"
#include "cuda/memory.h"

namespace kernelcam {

void DeviceBuffer::resize(std::size_t bytes)
{
    if (!tryResize(bytes))
        checkCuda(cudaErrorMemoryAllocation, "allocating a picture");
}

bool DeviceBuffer::tryResize(std::size_t bytes)
{
    if (bytes == bytes_)
        return true;
    memory_.reset();
    bytes_ = 0;
    memory_.reset(allocateOnDevice(bytes));
    if (!memory_ && bytes > 0)
        return false;
    bytes_ = bytes;
    return true;
}

void DeviceBuffer::clear(cudaStream_t stream)
{
    checkCuda(cudaMemsetAsync(memory_.get(), 0, bytes_, stream), "clearing memory");
}

std::size_t DeviceBuffer::spareBytes()
{
    return spareDeviceBytes();
}

Plane DeviceBuffer::plane(Size size, PixelFormat format)
{
    const Layout layout{size.width, size.height, format};
    const bool isNew = paddedByteCount(layout) != bytes_;
    resize(paddedByteCount(layout));
    const Plane plane = paddedView(layout, as<std::uint8_t>()).planes[0];

    // Kernels read whole vectors, and ignore what lies past a row's end. Only that part is cleared, so that
    // compute-sanitizer's initcheck still finds any pixel that is read before it is written.
    if (const std::ptrdiff_t padding = plane.pitch - layout.rowBytes(0); isNew && padding > 0) {
        checkCuda(cudaMemset2D(plane.data + layout.rowBytes(0), plane.pitch, 0, padding, size.height),
                  "clearing memory");
        checkCuda(cudaStreamSynchronize(nullptr), "clearing memory");
    }
    return plane;
}

void PinnedBuffer::resize(std::size_t bytes)
{
    if (bytes == bytes_)
        return;
    bytes_ = 0;
    pages_ = std::make_unique<HostBuffer>(std::max<std::size_t>(bytes, 1));
    forKernels_ = mapToDevice(*pages_);
    copy_.resize(forKernels_ == nullptr ? bytes : 0);
    if (forKernels_ == nullptr) {
        forKernels_ = copy_.as<void>();
        copy_.clear(nullptr);
        checkCuda(cudaStreamSynchronize(nullptr), "clearing memory");
    }
    bytes_ = bytes;
}

void PinnedBuffer::upload(cudaStream_t stream) const
{
    if (void* copy = copy_.as<void>())
        checkCuda(cudaMemcpyAsync(copy, as<void>(), bytes_, cudaMemcpyHostToDevice, stream),
                  "copying memory");
}

void PinnedBuffer::download(cudaStream_t stream) const
{
    if (const void* copy = copy_.as<void>())
        checkCuda(cudaMemcpyAsync(as<void>(), copy, bytes_, cudaMemcpyDeviceToHost, stream),
                  "copying memory");
}

} // namespace kernelcam
