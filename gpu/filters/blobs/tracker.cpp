#include "filters/blobs/tracker.h"
#include "filters/blobs/assignment.h"
#include "filters/blobs/blobs.h"
#include "filters/blobs/box_grid.h"

#include <algorithm>

namespace kernelcam {
namespace {

constexpr int framesToEstablish = 3;

// In a crowd, a blob that appears far from one that has vanished is more likely to be another than to have
// leapt.
constexpr std::size_t smallestCrowd = 10;

double sideOf(const Sighting& sighting)
{
    return std::sqrt(sighting.area);
}
Offset velocityOf(const Track& track)
{
    return track.elapsed > 0 ? track.moved * (1 / track.elapsed) : Offset();
}

// A thing that has been followed for long is waited for longer.
double patienceFor(const Track& track)
{
    return track.frames >= 10 ? 1.5 : 0.5;
}

// Works out one frame's tracks from the last frame's.
class FrameTracking {
public:
    FrameTracking(const BlobTracker::State& before, std::vector<Sighting> blobs, const Job& job)
        : job_(job), smoothing_(job.settings.number(blobsSmoothing)), reach_(job.settings.number(blobsReach)),
          coasts_(job.settings.isOn(blobsCoast)), blobs_(std::move(blobs)), grid_(blobs_, job.size),
          lastId_(before.lastId), claimed_(blobs_.size())
    {
        tracks_.reserve(before.tracks.size() + blobs_.size() / 8);
        for (const Track& track : before.tracks) {
            // However slow the source is, the last frame's tracks are kept.
            const double seconds = job.time - track.placedAt;
            if (track.isMissing && (seconds > patienceFor(track) || before.tracks.size() > 2 * maxBlobs))
                continue;
            tracks_.push_back(track);
            forecasts_.push_back({track.usual.movedBy(velocityOf(track) * seconds)});
        }
    }

    BlobTracker::State run(std::vector<TrackedRow>& rows)
    {
        assign(false);
        findMerges();
        findPieces();
        assign(true);
        rows_.reserve(blobs_.size());
        std::vector<int> order(tracks_.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::sort(order, {}, [this](int track) { return std::pair(forecasts_[track].blob, track); });
        for (auto first = order.begin(); first != order.end();) {
            const int blob = forecasts_[*first].blob;
            const auto last =
                std::find_if(first, order.end(), [&](int track) { return forecasts_[track].blob != blob; });
            if (blob < 0)
                std::for_each(first, last, [this](int track) { tracks_[track].isMissing = true; });
            else if (last - first == 1)
                followAlone(*first);
            else
                followTogether({first, last}, blob);
            first = last;
        }
        startTracks();
        std::erase_if(tracks_, [](const Track& track) { return track.doubtedFor > patienceFor(track); });
        std::ranges::sort(rows_, {}, &TrackedRow::id);
        rows = std::move(rows_);
        return {std::move(tracks_), lastId_};
    }

private:
    struct Forecast {
        Sighting expected;
        int blob = -1;
        std::vector<int> pieces{}; // These blobs are parts of the same thing.
    };

    // The gate allows for a bounce, which turns the whole step round.
    double gateOf(const Track& track, const Forecast& forecast) const
    {
        const double step = (forecast.expected.centre - track.usual.centre).length();
        const double side = sideOf(track.usual);
        return lesser(farthestOf(track), 1.5 + 3 * track.usualError + (track.isMerged ? 1.2 : 0.7) * side +
                                             (track.isMissing ? 0.6 : 2.2) * step);
    }
    double farthestOf(const Track& track) const
    {
        return reach_ + greater(track.usual.sides().x, track.usual.sides().y) / 2;
    }

    // Tracks first take the blobs near their forecasts. In a second round, those that are left may leap as
    // far as the reach.
    void assign(bool mayLeap)
    {
        Choices choices;
        std::vector<int> asking;
        for (int number = 0; number < std::ssize(tracks_); ++number) {
            const Track& track = tracks_[number];
            const Forecast& forecast = forecasts_[number];
            const bool canLeap = tracks_.size() < smallestCrowd
                                     ? !track.isMissing || job_.time - track.placedAt <= 0.5
                                     : track.frames == 1 && !track.isMissing;
            if (forecast.blob >= 0 || (mayLeap && !canLeap))
                continue;
            const double gate = mayLeap ? farthestOf(track) : gateOf(track, forecast);
            const double side = sideOf(track.usual);
            const double handicap =
                track.isMissing || track.frames < framesToEstablish ? 1 + track.usual.area / 4 : 0;
            const auto first = static_cast<std::ptrdiff_t>(choices.choices.size());
            grid_.search(forecast.expected.centre, gate, [&](int blob) {
                const Offset miss = blobs_[blob].centre - forecast.expected.centre;
                if (claimed_[blob] || miss.dot(miss) > gate * gate)
                    return;
                const double growth = sideOf(blobs_[blob]) - side;
                choices.choices.push_back({blob, miss.dot(miss) + growth * growth + handicap});
            });
            constexpr std::ptrdiff_t mostChoices = 4;
            if (std::ssize(choices.choices) > first + mostChoices) {
                const auto own = choices.choices.begin() + first;
                std::ranges::nth_element(own, own + mostChoices, choices.choices.end(), {},
                                         &Choices::Choice::cost);
                choices.choices.resize(first + mostChoices);
            }
            choices.endRow(gate * gate + track.usual.area + (mayLeap ? 1e9 : 0));
            asking.push_back(number);
        }
        const std::vector<int> taken = cheapestAssignment(choices, static_cast<int>(blobs_.size()));
        for (std::size_t row = 0; row < asking.size(); ++row) {
            if ((forecasts_[asking[row]].blob = taken[row]) >= 0)
                claimed_[taken[row]] = true;
        }
    }

    // A track that has no blob of its own may be inside another's.
    void findMerges()
    {
        for (std::size_t number = 0; number < tracks_.size(); ++number) {
            const Track& track = tracks_[number];
            Forecast& forecast = forecasts_[number];
            if (forecast.blob >= 0 || track.frames < framesToEstablish || track.isMissing)
                continue;
            grid_.search(forecast.expected.centre, 1, [&](int blob) {
                if (blobs_[blob].holds(forecast.expected.centre) &&
                    blobs_[blob].area > 0.6 * track.usual.area &&
                    (forecast.blob < 0 || blobs_[blob].area < blobs_[forecast.blob].area))
                    forecast.blob = blob;
            });
            if (forecast.blob >= 0)
                claimed_[forecast.blob] = true;
        }
    }

    // A new blob where a thing was expected, whose own blob has shrunk, is a piece of that thing.
    void findPieces()
    {
        for (std::size_t number = 0; number < tracks_.size(); ++number) {
            Forecast& forecast = forecasts_[number];
            const Sighting& expected = forecast.expected;
            if (forecast.blob < 0 || tracks_[number].frames < framesToEstablish || tracks_[number].isMerged ||
                blobs_[forecast.blob].area > expected.area)
                continue;
            Sighting whole = blobs_[forecast.blob];
            const Offset sides = expected.sides();
            grid_.search(expected.centre, greater(sides.x, sides.y), [&](int blob) {
                const Sighting joined = whole.joinedWith(blobs_[blob]);
                if (claimed_[blob] || !expected.holds(blobs_[blob].centre, sides * 0.4) ||
                    joined.area > 1.3 * expected.area || joined.sides().x > 1.4 * sides.x + 1 ||
                    joined.sides().y > 1.4 * sides.y + 1)
                    return;
                whole = joined;
                claimed_[blob] = true;
                forecast.pieces.push_back(blob);
            });
        }
    }

    void move(Track& track, const Sighting& to, double keptVelocity) const
    {
        const double seconds = job_.time - std::exchange(track.placedAt, job_.time);
        track.moved = track.moved * keptVelocity + (to.centre - track.usual.centre);
        track.elapsed = track.elapsed * keptVelocity + seconds;
        track.speedometer.advance(to.centre, seconds, smoothing_, sideOf(to));
        track.usual = to;
        track.isMissing = false;
        ++track.frames;
    }

    void followAlone(int number)
    {
        Track& track = tracks_[number];
        Forecast& forecast = forecasts_[number];
        Sighting seen = blobs_[forecast.blob];
        for (int& piece : forecast.pieces) {
            seen = seen.joinedWith(blobs_[piece]);
            if (blobs_[piece].area > blobs_[forecast.blob].area)
                std::swap(piece, forecast.blob);
        }
        const double error = (seen.centre - forecast.expected.centre).length();
        if (!track.isMissing && !track.isMerged)
            track.usualError += (error - track.usualError) / lesser(track.frames, 8);

        // A thing that seems to shrink may only be partly hidden, so its usual size follows slowly.
        const Sighting usual = track.usual.movedBy(seen.centre - track.usual.centre);
        const double share = greater(1.0 / (track.frames + 1), seen.area < usual.area ? 0.1 : 0.3);
        const auto blend = [share](auto from, auto to) { return from + (to - from) * share; };
        move(track,
             {seen.centre, blend(usual.first, seen.first), blend(usual.last, seen.last),
              blend(usual.area, seen.area)},
             0.75);
        track.isMerged = false;
        track.doubtedFor = 0;
        const Offset velocity = track.speedometer.velocity();
        rows_.push_back({track.id, forecast.blob, blobs_[forecast.blob], velocity, false});
        const double pieceId = std::exchange(track.pieceId, 0);
        for (const int piece : forecast.pieces) {
            const double id = track.pieceId == 0 && pieceId != 0 ? pieceId : ++lastId_;
            track.pieceId = track.pieceId == 0 ? id : track.pieceId;
            rows_.push_back({id, piece, blobs_[piece], velocity, false});
        }
    }

    // Each goes on as it was heading, but stays within the blob. A side of the blob that none of them reaches
    // draws the nearest.
    void placeWithin(std::span<const int> members, const Sighting& blob)
    {
        for (const auto axis : {&Offset::x, &Offset::y}) {
            const auto shift = [&](int member, double by) {
                Offset step;
                step.*axis = by;
                forecasts_[member].expected = forecasts_[member].expected.movedBy(step);
            };
            const auto roomBefore = [&](int member) {
                return forecasts_[member].expected.first.*axis - blob.first.*axis;
            };
            const auto roomAfter = [&](int member) {
                return blob.last.*axis - forecasts_[member].expected.last.*axis;
            };
            const auto excess = [&](int member, double room) {
                return greater(room - 0.15 * forecasts_[member].expected.sides().*axis, 0.0);
            };
            for (const int member : members) {
                const double before = roomBefore(member);
                const double after = roomAfter(member);
                shift(member, before + after < 0 ? (after - before) / 2 : clamped(0.0, -before, after));
            }
            const int first = std::ranges::min(members, {}, roomBefore);
            shift(first, -0.5 * excess(first, roomBefore(first)));
            const int last = std::ranges::min(members, {}, roomAfter);
            shift(last, 0.5 * excess(last, roomAfter(last)));
        }
    }

    void followTogether(std::span<const int> members, int blob)
    {
        placeWithin(members, blobs_[blob]);
        const int eldest = std::ranges::max(members, {}, [this](int member) {
            return std::pair(tracks_[member].frames, -tracks_[member].id);
        });
        const double room = blobs_[blob].area - tracks_[eldest].usual.area;
        for (const int member : members) {
            Track& track = tracks_[member];
            const bool isDoubted = member != eldest && room < 0.25 * track.usual.area;
            track.doubtedFor = isDoubted ? track.doubtedFor + job_.time - track.placedAt : 0;
            move(track, forecasts_[member].expected, 0.9);
            track.isMerged = true;
            for (const int piece : forecasts_[member].pieces)
                claimed_[piece] = false;
            if (coasts_ || member == eldest)
                rows_.push_back({track.id, blob, coasts_ ? track.usual : blobs_[blob],
                                 track.speedometer.velocity(), coasts_});
        }
    }

    void startTracks()
    {
        for (int blob = 0; blob < std::ssize(blobs_); ++blob) {
            if (claimed_[blob])
                continue;
            tracks_.push_back({++lastId_, blobs_[blob], job_.time, Speedometer(blobs_[blob].centre)});
            rows_.push_back({lastId_, blob, blobs_[blob], {}, false});
        }
    }

    const Job& job_;
    double smoothing_;
    double reach_;
    bool coasts_;
    std::vector<Sighting> blobs_;
    BoxGrid grid_;
    double lastId_;
    std::vector<bool> claimed_;
    std::vector<Track> tracks_;
    std::vector<Forecast> forecasts_;
    std::vector<TrackedRow> rows_;
};

} // namespace

std::vector<TrackedRow> BlobTracker::follow(std::span<const FoundBlob> blobs, const Job& job)
{
    if (job.continuity == Continuity::Fresh)
        highestId_ = 0;
    const auto before =
        history_.begin(job, [this](const State* /*earlier*/) { return State{{}, highestId_}; });
    std::vector<Sighting> sightings(blobs.size());
    std::ranges::transform(blobs, sightings.begin(), Sighting::of);
    std::vector<TrackedRow> rows;
    State after = FrameTracking(*before, std::move(sightings), job).run(rows);
    highestId_ = greater(highestId_, after.lastId);
    const std::size_t count = after.tracks.size();
    history_.end(std::move(after), count);
    return rows;
}

} // namespace kernelcam
