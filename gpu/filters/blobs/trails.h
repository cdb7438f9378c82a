#pragma once

#include "filters/blobs/sighting.h"

#include <deque>
#include <map>

namespace kernelcam {

struct TrailStroke {
    Point from;
    Point to;
};

// Remembers where each blob has been.
class Trails {
public:
    static constexpr std::size_t mostStrokes = 50000;

    // Adds a frame's rows, and returns the strokes of the last few seconds.
    std::vector<TrailStroke> add(const Table& table, const Job& job, double seconds)
    {
        while (!visits_.empty() && (visits_.back().time >= job.time || job.continuity == Continuity::Fresh))
            visits_.pop_back();
        for (std::size_t row = 0; row < table.rowCount(); ++row) {
            const auto pixel = [&](const TableColumn& column) {
                return static_cast<int>(std::lround(table.at(row, column) / table.pixelLength));
            };
            visits_.push_back({job.time, table.at(row, idColumn), {pixel(xColumn), pixel(yColumn)}});
        }
        while (!visits_.empty() &&
               (visits_.front().time < job.time - seconds || visits_.size() > mostStrokes))
            visits_.pop_front();
        std::vector<TrailStroke> strokes;
        strokes.reserve(visits_.size());
        std::map<double, Point> last;
        for (const Visit& visit : visits_)
            strokes.push_back(
                {std::exchange(last.try_emplace(visit.id, visit.place).first->second, visit.place),
                 visit.place});
        return strokes;
    }

private:
    struct Visit {
        double time;
        double id;
        Point place;
    };

    std::deque<Visit> visits_;
};

} // namespace kernelcam
