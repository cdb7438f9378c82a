#include "engine/self_test.h"

#include "core/error.h"
#include "cpu/cpu_lane.h"
#include "engine/run_lane.h"
#include "filters/edges/edges.h"
#include "filters/registry.h"

#include <fmt/format.h>

namespace kernelcam {

void selfTest(Lane& gpuLane, MemoryMode memory)
{
    // More than one tile each way, and a whole number of nothing.
    const ImagePool pool;
    const Image frame = pool.acquire({301, 37, PixelFormat::Yuyv});
    for (unsigned i = 0; i < frame.buffer->size(); ++i)
        frame.buffer->data()[i] = static_cast<std::uint8_t>((i * i * 2654435761U) >> 24);

    const auto cpuLane = makeCpuLane();
    for (const bool fuse : {false, true}) {
        Settings settings;
        settings.apply(Assignments{{&engineFuse, fuse}});
        const Request request{frame, settings, defaultViews(), Continuity::Fresh};
        // Fresh pages, so that a lane that writes nothing cannot pass on an earlier answer.
        const Output actual = runLane(gpuLane, memory, ImagePool(), request);
        for (const auto& [view, expected] : runLane(*cpuLane, memory, pool, request).views) {
            if (!samePixels(expected, *actual.find(*view))) {
                throw CudaError(fmt::format(
                    "The GPU failed its self-test: its {} view is wrong. Update the driver.", view->name));
            }
        }
    }
}

} // namespace kernelcam
