#include "cuda/mapping.h"
#include "cuda/check.h"
#include "cuda/memory.h"

namespace kernelcam {

ImageView mapToDevice(const Image& image)
{
    HostBuffer& buffer = *image.buffer;
    bool isMapped = true;
    buffer.mapOnce([&] {
        std::shared_ptr<void> handle = pinPages(buffer.data(), buffer.size());
        isMapped = handle != nullptr;
        return handle;
    });
    if (!isMapped)
        return {};
    void* address = nullptr;
    checkCuda(cudaHostGetDevicePointer(&address, buffer.data(), 0), "mapping a frame");
    return movedTo(image, static_cast<std::uint8_t*>(address));
}

} // namespace kernelcam
