#pragma once

#include <cstddef>
#include <limits>

namespace kernelcam {

struct GpuLimits {
    std::size_t deviceBytes = std::numeric_limits<std::size_t>::max();
    std::size_t pinnedBytes = std::numeric_limits<std::size_t>::max();
};

// For tests: from now on this program is refused memory beyond these limits, as on a small card or under
// WSL2.
void simulateGpuLimits(GpuLimits limits);

// From now on, pinned pages are left out of child processes. On older WSL2 a fork would otherwise part them
// from the GPU. A library must not ask for this, because its caller's children may read its results.
void keepPinnedPagesFromChildren();

} // namespace kernelcam
