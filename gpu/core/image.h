#pragma once

#include "core/host_buffer.h"
#include "core/image_view.h"

#include <memory>
#include <vector>

namespace kernelcam {

using JpegBytes = std::shared_ptr<const std::vector<std::uint8_t>>;

// An image's pixels are usually in host memory. Copies share them, and the last copy returns them to their
// pool.
struct Image : ImageView {
    // This is null when the pixels are the caller's own, which may have any stride. Otherwise the pixels are
    // at the start of this buffer, padded at least as paddedView() describes, and a GPU reads them in place.
    std::shared_ptr<HostBuffer> buffer{};

    // This is the frame as a camera sent it. Until it is decoded, the image has only this and its layout,
    // which is BGR.
    JpegBytes jpeg{};

    // The planes are in a GPU's memory. `deviceMemory` owns that, unless it is the caller's own.
    bool isOnDevice = false;
    std::shared_ptr<void> deviceMemory{};

    explicit operator bool() const { return planes[0] || jpeg; }
    bool isCompressed() const { return jpeg && !planes[0]; }
};

// Recycles buffers, since allocating and mapping one takes longer than filtering it.
// Threads: any. Copies of a pool share its buffers, and images may outlive their pool.
class ImagePool {
public:
    ImagePool();

    // The pixels are whatever the buffer last held.
    Image acquire(const Layout& layout) const;
    Image copyOf(const ImageView& image) const;

private:
    class Stock;
    std::shared_ptr<Stock> stock_;
};

} // namespace kernelcam
