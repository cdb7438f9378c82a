#pragma once

#include "record/recording_options.h"

namespace kernelcam {

// Stops a recording while there is still room to close its files, and for the rest of the system to work.
class DiskGuard {
public:
    explicit DiskGuard(const RecordingOptions& options) : diskSpace_(options.diskSpace), isLive_(options.live)
    {
    }

    // Call this after each frame, with all that has been written so far. Returns a warning, once, when space
    // runs low, and throws Error when the recording must stop.
    std::string check(const Path& file, std::uint64_t bytes, double seconds);

private:
    decltype(RecordingOptions::diskSpace) diskSpace_;
    bool isLive_;
    bool hasWarned_ = false;
    std::uint64_t bytes_ = 0;
    std::uint64_t largestGrowth_ = 0;
};

} // namespace kernelcam
