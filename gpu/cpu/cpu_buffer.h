#pragma once

#include "base/system.h"
#include "core/host_buffer.h"
#include "core/image_view.h"

#include <new>

namespace kernelcam {

// This is the CPU's counterpart of DeviceBuffer. Pages that are never touched take no memory.
class CpuBuffer {
public:
    // Throws std::bad_alloc.
    void resize(std::size_t bytes)
    {
        if (memory_ && bytes == bytes_)
            return;
        memory_.reset();
        memory_ = std::make_unique<HostBuffer>(bytes);
        bytes_ = bytes;
    }

    bool tryResize(std::size_t bytes)
    try {
        resize(bytes);
        return true;
    } catch (const std::bad_alloc&) {
        return false;
    }

    Plane plane(Size size, PixelFormat format)
    {
        const Layout layout{size.width, size.height, format};
        resize(paddedByteCount(layout));
        return paddedView(layout, as<std::uint8_t>()).planes[0];
    }

    template <typename T> T* as() const { return memory_ ? reinterpret_cast<T*>(memory_->data()) : nullptr; }

    static std::size_t spareBytes() { return spareHostBytes(); }

private:
    std::unique_ptr<HostBuffer> memory_;
    std::size_t bytes_ = 0;
};

} // namespace kernelcam
