#include "cuda/device_buffer.h"

#include "cuda/check.h"

namespace kernelcam {

void DeviceBuffer::resize(std::size_t bytes)
{
    if (bytes == bytes_)
        return;
    memory_.reset();
    bytes_ = 0;
    void* memory = nullptr;
    checkCuda(cudaMalloc(&memory, bytes), "allocating a picture");
    memory_.reset(memory);
    bytes_ = bytes;
}

void DeviceBuffer::clear(cudaStream_t stream)
{
    checkCuda(cudaMemsetAsync(memory_.get(), 0, bytes_, stream), "clearing memory");
}

ImageView DeviceBuffer::image(const Layout& layout)
{
    resize(paddedByteCount(layout));
    return paddedView(layout, as<std::uint8_t>());
}

} // namespace kernelcam
