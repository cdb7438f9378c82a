#include "cuda/mapping.h"

#include "cuda/check.h"

#include <atomic>

namespace kernelcam {
namespace {

std::atomic<std::size_t> pinned = 0;

} // namespace

std::size_t pinnedBytes()
{
    return pinned;
}

ImageView mapToDevice(const Image& image)
{
    HostBuffer& buffer = *image.buffer;
    buffer.mapOnce([&] {
        checkCuda(
            cudaHostRegister(buffer.data(), buffer.size(), cudaHostRegisterMapped | cudaHostRegisterPortable),
            "mapping a frame");
        pinned += buffer.size();
        return std::shared_ptr<void>(buffer.data(), [bytes = buffer.size()](void* pages) {
            cudaHostUnregister(pages);
            pinned -= bytes;
        });
    });
    void* address = nullptr;
    checkCuda(cudaHostGetDevicePointer(&address, buffer.data(), 0), "mapping a frame");
    return movedTo(image, static_cast<std::uint8_t*>(address));
}

} // namespace kernelcam
