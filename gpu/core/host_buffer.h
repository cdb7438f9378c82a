#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>

namespace kernelcam {

// Holds whole pages of host memory that a GPU can map. We allocate them ourselves, and not through CUDA, so
// that capture can start before CUDA is ready, and frames survive the loss of a CUDA context.
class HostBuffer {
public:
    explicit HostBuffer(std::size_t bytes);

    std::uint8_t* data() const { return pages_.get(); }
    std::size_t size() const { return size_; }

    // Calls `map` unless the pages are mapped already. It returns a handle whose release unmaps.
    // Threads: any.
    template <typename Map> void mapOnce(Map map)
    {
        const std::scoped_lock lock(mappingMutex_);
        if (!mapping_)
            mapping_ = map();
    }

private:
    struct ReleasePages {
        std::size_t bytes;
        void operator()(std::uint8_t* pages) const;
    };

    std::size_t size_;
    std::unique_ptr<std::uint8_t, ReleasePages> pages_;
    std::mutex mappingMutex_;
    std::shared_ptr<void> mapping_; // This is declared last, so that it is released before the pages.
};

} // namespace kernelcam
