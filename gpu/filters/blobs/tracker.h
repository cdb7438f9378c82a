#pragma once

#include "core/pass.h"
#include "filters/masks/components.h"
#include <vector>

namespace kernelcam {

struct FoundBlob {
    Blob blob;
    Moments moments;
    unsigned stamp; // It tells this frame's rows from those that an earlier one left in the same memory.
};

// Gives blobs their ids and their speeds. This runs on the host, because there are few blobs, and each one's
// id depends on the others.
class BlobTracker {
public:
    // Keeps the largest blobs if there are too many, and reports their table in the order of their ids.
    void report(std::vector<FoundBlob> blobs, const Job& job, Report& report);

    struct Track {
        double id;
        double x;
        double y;
        double side; // This is the square root of the area.
        double seenAt;
        bool hasVelocity = false;
        double right = 0; // Speeds are in pixels a second.
        double down = 0;
    };

private:
    struct State {
        std::vector<Track> tracks{};
        double lastId = 0;
    };

    void moveTo(const Job& job);

    // A frame that is filtered again is matched against this state again, so tuning does not use up ids.
    State before_;
    State current_;
    std::optional<double> time_;
};

} // namespace kernelcam
