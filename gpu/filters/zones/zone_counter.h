#pragma once

#include "core/state_history.h"
#include "filters/blobs/sighting.h"
#include "params/shapes.h"

#include <map>

namespace kernelcam {

// A span is a run of one zone's pixels in one row.
struct ZoneSpan {
    int zone;
    int y;
    int left;
    int end;
};

// Holds the zones in the pixels of one picture. A line's spans are only for drawing it.
struct PlacedZones {
    struct Zone {
        std::string name;
        std::vector<Offset> corners;
        Sighting box;

        bool isLine() const { return corners.size() == 2; }

        // It is positive inside a polygon, and to the right of a line.
        double signedDistanceTo(Offset place) const;
    };

    std::vector<Zone> zones;
    std::vector<ZoneSpan> spans;

    static PlacedZones of(std::string_view text, Size size);
};

struct ZoneTally {
    int count = 0;
    int entered = 0;
    int exited = 0;
};

// Counts a blob as it crosses a zone's edge, and not again until it has been clear of that edge. So one that
// lingers there counts once.
class ZoneCounter {
public:
    std::vector<ZoneTally> count(const PlacedZones& placed, const Table& blobs, const Job& job);

private:
    // Describes a blob that is on a zone's edge.
    struct Crossing {
        std::string zone;
        bool wasCountedInside;
    };
    struct Visitor {
        Offset place;
        double seenAt;
        std::vector<Crossing> crossings{};
    };
    struct State {
        std::map<double, Visitor> visitors{};
        std::map<std::string, ZoneTally> totals{}; // A zone that nothing has crossed is left out.
    };

    static void follow(const PlacedZones::Zone& zone, Offset from, Offset sides, Visitor& visitor,
                       State& state);

    StateHistory<State> history_;
};

} // namespace kernelcam
