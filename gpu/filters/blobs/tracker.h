#pragma once

#include "core/state_history.h"
#include "filters/blobs/speedometer.h"

#include <optional>
#include <vector>

namespace kernelcam {

struct Track {
    double id;
    Sighting usual; // It has the thing's usual size, at the place where it was last seen or thought to be.
    double placedAt;
    Speedometer speedometer;
    Offset moved{}; // These two fade alike, and give the velocity from which the next place is predicted.
    double elapsed = 0;
    double usualError = 0;
    int frames = 1;
    bool isMissing = false;
    bool isMerged = false;
    double doubtedFor = 0; // For this long, the blob that it is thought to be in has had no room for it.
    std::array<float, 3 * lookBands>
        looks{}; // These are its usual colours, from the frames in which it was alone.
    Sighting mergedIn{};
    std::optional<double>
        gapAt{};        // While it is cut into a left and a right piece, this is where the cut began.
    double pieceId = 0; // While something cuts it in two, the smaller piece has this id.
};

// Says what one row of the table is about.
struct TrackedRow {
    double id;
    int blob;
    Sighting sighting;
    Offset velocity;
    bool isHidden; // Its place and size are estimates, because it is one blob with others.
};

// Gives blobs their ids and their speeds. This runs on the host, because there are few blobs, and each one's
// id depends on the others.
class BlobTracker {
public:
    // Returns the rows in the order of their ids.
    std::vector<TrackedRow> follow(std::span<const FoundBlob> blobs, const Job& job);

    struct State {
        std::vector<Track> tracks{};
        double lastId = 0;
    };

private:
    StateHistory<State> history_;
    double highestId_ = 0;
};

} // namespace kernelcam
