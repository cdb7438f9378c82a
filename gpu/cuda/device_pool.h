#pragma once

#include "core/image.h"
#include "cuda/device_buffer.h"
#include <algorithm>
#include <utility>

namespace kernelcam {

// Recycles images in device memory, which may outlive the pool. One that is released may be written again by
// the very next call, so whoever still reads it must do so on a stream that this call follows.
class DevicePool {
public:
    Image acquire(const Layout& layout)
    {
        constexpr std::size_t mostIdle = 16;
        const std::size_t bytes = paddedByteCount(layout);
        const auto isIdle = [](const Entry& entry) { return entry.buffer.use_count() == 1; };
        auto found = std::ranges::find_if(
            entries_, [&](const Entry& entry) { return entry.bytes == bytes && isIdle(entry); });
        if (found == entries_.end()) {
            if (std::cmp_greater(std::ranges::count_if(entries_, isIdle), mostIdle))
                std::erase_if(entries_, isIdle);
            const auto buffer = std::make_shared<DeviceBuffer>();
            buffer->plane(layout.size(), layout.format);
            found = entries_.insert(entries_.begin(), {bytes, buffer});
        }
        return {paddedView(layout, found->buffer->as<std::uint8_t>()), nullptr, nullptr, true, found->buffer};
    }

private:
    struct Entry {
        std::size_t bytes;
        std::shared_ptr<DeviceBuffer> buffer;
    };

    std::vector<Entry> entries_;
};

} // namespace kernelcam
