#pragma once

#include <cstddef>
#include <limits>

namespace kernelcam {

struct GpuLimits {
    std::size_t deviceBytes = std::numeric_limits<std::size_t>::max();
    std::size_t pinnedBytes = std::numeric_limits<std::size_t>::max();
};

// Tests use this to refuse the program any memory beyond these limits, as on a small card or under WSL2.
void simulateGpuLimits(GpuLimits limits);

// Leaves pinned pages out of child processes from now on. On older WSL2, a fork would otherwise disconnect
// those pages from the GPU. A library must not ask for this, because its caller's children may read its
// results.
void keepPinnedPagesFromChildren();

} // namespace kernelcam
