#pragma once

#include "core/host_buffer.h"
#include "core/image_view.h"

#include <cuda_runtime_api.h>

#include <memory>

namespace kernelcam {

// Holds device memory, and allocates it again only when its size changes.
class DeviceBuffer {
public:
    void resize(std::size_t bytes);
    bool tryResize(std::size_t bytes); // If there is no room, this returns false and does not throw.
    void clear(cudaStream_t stream);

    // Resizes to hold a padded plane.
    Plane plane(Size size, PixelFormat format);

    template <typename T> T* as() const { return static_cast<T*>(memory_.get()); }

    static std::size_t spareBytes();

private:
    struct Free {
        void operator()(void* memory) const { cudaFree(memory); }
    };

    std::unique_ptr<void, Free> memory_;
    std::size_t bytes_ = 0;
};

// Holds host memory that kernels use directly, so that a few results come back without a transfer of their
// own. If the system will pin no more, as under WSL2, kernels use a copy on the device instead.
class PinnedBuffer {
public:
    void resize(std::size_t bytes); // New memory is zeroed.

    template <typename T> T* as() const { return pages_ ? reinterpret_cast<T*>(pages_->data()) : nullptr; }
    void* forKernels() const { return forKernels_; }

    // These bring one side up to date with the other. They do nothing if the memory is pinned.
    void upload(cudaStream_t stream) const;
    void download(cudaStream_t stream) const;

private:
    std::unique_ptr<HostBuffer> pages_;
    DeviceBuffer copy_;
    void* forKernels_ = nullptr;
    std::size_t bytes_ = 0;
};

} // namespace kernelcam
