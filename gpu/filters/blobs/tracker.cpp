#include "filters/blobs/tracker.h"

#include "filters/blobs/blobs.h"
#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <limits>
#include <numeric>
#include <tuple>

namespace kernelcam {
namespace {

using Track = BlobTracker::Track;

// A blob that is hidden for no longer than this gets its id back.
constexpr double patienceSeconds = 0.5;

auto placeOf(const FoundBlob& found)
{
    return std::tuple(found.blob.first.y, found.blob.first.x, found.blob.area, found.moments.y,
                      found.moments.x);
}

Track sighting(const FoundBlob& found, double time)
{
    const double area = found.blob.area;
    return {0, static_cast<double>(found.moments.x) / area, static_cast<double>(found.moments.y) / area,
            std::sqrt(area), time};
}

struct Pairing {
    double cost;
    std::size_t blob;
    std::size_t track;

    auto operator<=>(const Pairing&) const = default;
};

// Holds the places that the tracks were heading for. They are sorted into bands of rows, and by x within each
// band, so that a search looks only nearby.
class Forecasts {
public:
    struct Place {
        int band;
        double x;
        double y;
        std::size_t track;
    };

    Forecasts(const std::vector<Track>& tracks, const Job& job) : starts_(job.size.height / bandHeight + 2)
    {
        places_.reserve(tracks.size());
        for (const Track& track : tracks) {
            const double seconds = job.time - track.seenAt;
            const double y = track.y + seconds * track.down;
            places_.push_back({bandOf(y), track.x + seconds * track.right, y, places_.size()});
            ++starts_[places_.back().band + 1];
        }
        std::ranges::sort(places_, {}, [](const Place& place) { return std::pair(place.band, place.x); });
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    }

    // Calls `visit(place)` for every place whose squared distance may be within `bound`, the near ones first.
    // `visit` may lower the bound.
    template <typename Visit> void search(double x, double y, const double& bound, Visit visit) const
    {
        const auto searchBand = [&](int band, double gap) {
            if (band < 0 || band + 1 >= std::ssize(starts_) || gap * gap > bound)
                return false;
            const auto first = places_.begin() + starts_[band];
            const auto last = places_.begin() + starts_[band + 1];
            const auto isNear = [&](const Place& place) {
                return (place.x - x) * (place.x - x) + gap * gap <= bound;
            };
            const auto middle = std::ranges::lower_bound(first, last, x, {}, &Place::x);
            for (auto place = middle; place != last && isNear(*place); ++place)
                visit(*place);
            for (auto place = middle; place != first && isNear(place[-1]); --place)
                visit(place[-1]);
            return true;
        };
        const int own = bandOf(y);
        searchBand(own, 0);
        for (int band = own + 1; searchBand(band, band * bandHeight - y);)
            ++band;
        for (int band = own - 1; searchBand(band, y - (band + 1) * bandHeight);)
            --band;
    }

private:
    static constexpr int bandHeight = 32;

    int bandOf(double y) const
    {
        return static_cast<int>(std::clamp(y / bandHeight, 0.0, static_cast<double>(starts_.size()) - 2));
    }

    std::vector<Place> places_;
    std::vector<int> starts_;
};

// Pairs each blob with its few likeliest tracks, and returns the cheapest pair first. The cost is the squared
// distance from where the track was heading, plus the squared difference in size.
std::vector<Pairing> pairingsOf(const std::vector<FoundBlob>& blobs, const std::vector<Track>& tracks,
                                const Job& job)
{
    const Forecasts forecasts(tracks, job);
    const double reach = job.settings.number(blobsReach);
    std::vector<Pairing> all;
    all.reserve(3 * blobs.size());
    for (std::size_t index = 0; index < blobs.size(); ++index) {
        const Blob& blob = blobs[index].blob;
        const Track seen = sighting(blobs[index], job.time);
        const double gate =
            reach + std::max(blob.last.x - blob.first.x + 1, blob.last.y - blob.first.y + 1) / 2.0;
        constexpr Pairing none{std::numeric_limits<double>::infinity(), 0, 0};
        std::array best{none, none, none};
        double bound = gate * gate;
        forecasts.search(seen.x, seen.y, bound, [&](const Forecasts::Place& place) {
            const double distance =
                (place.x - seen.x) * (place.x - seen.x) + (place.y - seen.y) * (place.y - seen.y);
            if (distance > bound)
                return;
            const double growth = tracks[place.track].side - seen.side;
            Pairing pairing{distance + growth * growth, index, place.track};
            for (Pairing& kept : best) {
                if (pairing < kept)
                    std::swap(pairing, kept);
            }
            bound = std::min(bound, best.back().cost);
        });
        std::ranges::remove_copy(best, std::back_inserter(all), none);
    }
    std::ranges::sort(all);
    return all;
}

Track continued(const Track& track, Track seen, double smoothing)
{
    const double seconds = seen.seenAt - track.seenAt;
    const double share = track.hasVelocity && smoothing > 0 ? 1 - std::exp(-seconds / smoothing) : 1;
    seen.id = track.id;
    seen.hasVelocity = true;
    seen.right = std::lerp(track.right, (seen.x - track.x) / seconds, share);
    seen.down = std::lerp(track.down, (seen.y - track.y) / seconds, share);
    return seen;
}

} // namespace

void BlobTracker::moveTo(const Job& job)
{
    if (job.continuity == Continuity::Fresh) {
        before_ = {};
    } else if (time_ != job.time) {
        before_ = std::move(current_);
        // However slow the source is, the last frame's tracks are kept, unless the user has jumped to another
        // time.
        const bool hasJumped = time_ > job.time || (job.continuity == Continuity::Repeat &&
                                                    job.time - time_.value_or(0) > patienceSeconds);
        const bool isCrowded = before_.tracks.size() > 2 * maxBlobs;
        std::erase_if(before_.tracks, [&](const Track& track) {
            return hasJumped ||
                   (track.seenAt != time_ && (isCrowded || job.time - track.seenAt > patienceSeconds));
        });
    }
    time_ = job.time;
}

void BlobTracker::report(std::vector<FoundBlob> blobs, const Job& job, Report& report)
{
    const auto table = std::make_shared<Table>(Table{blobColumns});
    if (job.wantsReadings)
        report.readings.push_back({&blobCount, static_cast<double>(blobs.size())});
    if (blobs.size() > maxBlobs) {
        std::ranges::nth_element(blobs, blobs.begin() + maxBlobs, {}, [](const FoundBlob& found) {
            return std::pair(-found.blob.area, placeOf(found));
        });
        table->omitted = blobs.size() - maxBlobs;
        blobs.resize(maxBlobs);
        report.status = {
            .state = StepState::Limited,
            .reason = fmt::format("There are more than {0} blobs, so the table has only the {0} largest. "
                                  "Raise the least area, or clean the mask first.",
                                  maxBlobs)};
    }
    // The engines find the blobs in any order.
    std::ranges::sort(blobs, {}, placeOf);

    moveTo(job);
    current_ = {std::vector<Track>(blobs.size()), before_.lastId};
    std::vector<bool> isTaken(before_.tracks.size());
    const double smoothing = job.settings.number(blobsSmoothing);
    for (const auto [cost, blob, track] : pairingsOf(blobs, before_.tracks, job)) {
        if (current_.tracks[blob].id == 0 && !isTaken[track]) {
            isTaken[track] = true;
            current_.tracks[blob] =
                continued(before_.tracks[track], sighting(blobs[blob], job.time), smoothing);
        }
    }

    std::vector<std::array<double, blobColumns.size()>> rows;
    rows.reserve(blobs.size());
    for (std::size_t index = 0; index < blobs.size(); ++index) {
        Track& track = current_.tracks[index];
        if (track.id == 0) {
            track = sighting(blobs[index], job.time);
            track.id = ++current_.lastId;
        }
        const auto [first, last, area] = blobs[index].blob;
        rows.push_back({track.id, track.x, track.y, 1.0 * first.x, 1.0 * first.y, last.x - first.x + 1.0,
                        last.y - first.y + 1.0, 1.0 * area, std::hypot(track.right, track.down)});
    }
    for (std::size_t track = 0; track < isTaken.size(); ++track) {
        if (!isTaken[track])
            current_.tracks.push_back(before_.tracks[track]);
    }
    std::ranges::sort(rows, {}, [](const auto& row) { return row.front(); });
    table->values.reserve(rows.size() * blobColumns.size());
    for (const auto& row : rows)
        table->values.insert(table->values.end(), row.begin(), row.end());
    report.table = table;
}

} // namespace kernelcam
