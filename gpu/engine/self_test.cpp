#include "engine/self_test.h"

#include "base/error.h"
#include "chain/workspaces.h"
#include "cpu/cpu_lane.h"

#include <fmt/format.h>

namespace kernelcam {

void selfTest(Lane& gpuLane, MemoryMode memory)
{
    // The frame spans several tiles, and ends in a partial one on both axes.
    const ImagePool pool;
    const Image frame = pool.acquire({301, 37, PixelFormat::Yuyv});
    for (unsigned i = 0; i < frame.buffer->size(); ++i)
        frame.buffer->data()[i] = static_cast<std::uint8_t>((i * i * 2654435761U) >> 24);

    // The results are kept. Otherwise a lane that writes nothing could pass, by being handed the pages of an
    // earlier result.
    std::vector<Output> answers;
    CpuLane cpuLane;
    for (const bool fuse : {false, true}) {
        Settings options;
        options.set(engineFuse, fuse);
        const Request request{frame, {Chain({}, options), defaultViews()}, Continuity::Fresh};
        const Output& actual = answers.emplace_back(gpuLane.process(request, memory));
        for (const auto& [view, expected] : cpuLane.process(request, memory).views) {
            if (!samePixels(expected, *actual.find(view))) {
                throw CudaError(fmt::format(
                    "The GPU failed its self-test: its {} view is wrong. Update the driver.", view));
            }
        }
    }
}

} // namespace kernelcam
