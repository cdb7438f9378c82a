#include "source/camera/v4l2_buffers.h"

#include <algorithm>
#include <sys/mman.h>

namespace kernelcam {

v4l2_buffer bufferNumbered(std::uint32_t index)
{
    v4l2_buffer buffer{};
    buffer.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
    buffer.memory = V4L2_MEMORY_MMAP;
    buffer.index = index;
    return buffer;
}

std::shared_ptr<std::uint8_t> mapBuffer(const V4l2Device& stream, const v4l2_buffer& buffer)
{
    void* memory = mmap(nullptr, buffer.length, PROT_READ, MAP_SHARED, stream.descriptor(), buffer.m.offset);
    if (memory == MAP_FAILED)
        throwCameraError(stream.label(), errno);
    return {static_cast<std::uint8_t*>(memory),
            [length = buffer.length](void* mapped) { munmap(mapped, length); }};
}

BufferQueue peekAtBuffers(const V4l2Device& stream)
{
    std::vector<v4l2_buffer> filled;
    int empty = 0;
    for (std::uint32_t index = 0; index < VIDEO_MAX_FRAME && !stream.isLoopback(); ++index) {
        v4l2_buffer buffer = bufferNumbered(index);
        if (!stream.ask(VIDIOC_QUERYBUF, &buffer))
            break;
        if ((buffer.flags & (V4L2_BUF_FLAG_DONE | V4L2_BUF_FLAG_ERROR)) != 0)
            filled.push_back(buffer);
        else
            ++empty;
    }
    if (filled.empty())
        return {};
    // Some drivers do not number their frames, and then the times give the order.
    const auto [oldest, newest] = std::ranges::minmax(filled, {}, [](const v4l2_buffer& buffer) {
        return std::tuple(buffer.sequence, buffer.timestamp.tv_sec, buffer.timestamp.tv_usec);
    });
    const bool isBacklog = filled.size() > 1 && empty <= 1;
    return {oldest, isBacklog ? std::optional(newest.sequence) : std::nullopt};
}

} // namespace kernelcam
