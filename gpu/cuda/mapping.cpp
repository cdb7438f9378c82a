#include "cuda/mapping.h"
#include "cuda/check.h"
#include "cuda/memory.h"

namespace kernelcam {

std::uint8_t* mapToDevice(HostBuffer& buffer)
{
    bool isMapped = true;
    buffer.mapOnce([&] {
        std::shared_ptr<void> handle = pinPages(buffer.data(), buffer.size());
        isMapped = handle != nullptr;
        return handle;
    });
    if (!isMapped)
        return nullptr;
    void* address = nullptr;
    checkCuda(cudaHostGetDevicePointer(&address, buffer.data(), 0), "mapping a frame");
    return static_cast<std::uint8_t*>(address);
}

ImageView mapToDevice(const Image& image)
{
    std::uint8_t* address = mapToDevice(*image.buffer);
    return address != nullptr ? movedTo(image, address) : ImageView{};
}

} // namespace kernelcam
