#pragma once

#include "core/host_buffer.h"
#include "core/image_view.h"

#include <memory>

namespace kernelcam {

// Pixels in host memory. Copies share them, and the last one returns them to their pool.
struct Image : ImageView {
    // Null when the pixels are the caller's own, which may have any stride. Otherwise they are
    // at its start, padded at least as paddedView() describes, and a GPU reads them in place.
    std::shared_ptr<HostBuffer> buffer{};

    explicit operator bool() const { return static_cast<bool>(planes[0]); }
};

// Recycles buffers, since allocating and mapping one takes longer than filtering it.
// Threads: any. Copies share one stock, and images may outlive their pool.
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
