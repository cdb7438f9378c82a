#pragma once

#include "filters/blobs/outline.h"
#include "filters/blobs/tracker.h"

namespace kernelcam {

// Measures and tracks a frame's blobs, and returns their table. `mask` is on the host. It keeps the largest
// if there are too many.
std::shared_ptr<const Table> tableOfBlobs(std::vector<FoundBlob> blobs, const BitMask& mask,
                                          BlobTracker& tracker, const Job& job);

bool limitsShapes(const Settings& settings);

// Returns the last pixel of each blob whose shape is outside the limits.
std::vector<int> misshapenBlobs(std::span<const FoundBlob> blobs, const BitMask& mask,
                                const Settings& settings);

} // namespace kernelcam
