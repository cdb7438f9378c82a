#pragma once

#include "filters/blobs/sighting.h"

#include <numeric>
#include <vector>

namespace kernelcam {

// Sorts blobs into the cells that their boxes cover, so that a search looks only nearby.
class BoxGrid {
public:
    BoxGrid(std::span<const Sighting> blobs, Size size)
        : cells_{size.width / cellSide + 1, size.height / cellSide + 1},
          starts_(cells_.width * cells_.height + 1), seenIn_(blobs.size())
    {
        for (const Sighting& blob : blobs)
            forEachCell(blob.first, blob.last, [this](int cell) { ++starts_[cell]; });
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        entries_.resize(starts_.back());
        for (int blob = 0; blob < std::ssize(blobs); ++blob)
            forEachCell(blobs[blob].first, blobs[blob].last,
                        [&](int cell) { entries_[--starts_[cell]] = blob; });
    }

    // Calls `visit` once with the number of each blob whose box may be within `radius` of the place.
    template <typename Visit> void search(Offset place, double radius, Visit visit)
    {
        ++searches_;
        forEachCell(place - Offset{radius, radius}, place + Offset{radius, radius}, [&](int cell) {
            for (int entry = starts_[cell]; entry < starts_[cell + 1]; ++entry) {
                if (std::exchange(seenIn_[entries_[entry]], searches_) != searches_)
                    visit(entries_[entry]);
            }
        });
    }

private:
    static constexpr int cellSide = 32;

    template <typename Visit> void forEachCell(Offset first, Offset last, Visit visit) const
    {
        const auto cellOf = [](double place, int count) {
            return static_cast<int>(clamped(place / cellSide, 0.0, count - 1.0));
        };
        for (int y = cellOf(first.y, cells_.height); y <= cellOf(last.y, cells_.height); ++y) {
            for (int x = cellOf(first.x, cells_.width); x <= cellOf(last.x, cells_.width); ++x)
                visit(y * cells_.width + x);
        }
    }

    Size cells_;
    std::vector<int> starts_;
    std::vector<int> entries_;
    std::vector<int> seenIn_;
    int searches_ = 0;
};

} // namespace kernelcam
