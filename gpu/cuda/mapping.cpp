#include "cuda/mapping.h"

#include "cuda/check.h"

namespace kernelcam {

ImageView mapToDevice(const Image& image)
{
    HostBuffer& buffer = *image.buffer;
    buffer.mapOnce([&] {
        checkCuda(
            cudaHostRegister(buffer.data(), buffer.size(), cudaHostRegisterMapped | cudaHostRegisterPortable),
            "mapping a frame");
        return std::shared_ptr<void>(buffer.data(), cudaHostUnregister);
    });
    void* address = nullptr;
    checkCuda(cudaHostGetDevicePointer(&address, buffer.data(), 0), "mapping a frame");
    return paddedView(image.layout, static_cast<std::uint8_t*>(address));
}

} // namespace kernelcam
