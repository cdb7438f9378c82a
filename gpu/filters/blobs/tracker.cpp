#include "filters/blobs/tracker.h"
#include "filters/blobs/assignment.h"
#include "filters/blobs/blobs.h"
#include "filters/blobs/box_grid.h"

#include <algorithm>

namespace kernelcam {
namespace {

// The weights and shares in this file were chosen together, on public footage of walkers that was played both
// ways through masks of several qualities. Distances are in pixels, and costs in square pixels.
constexpr int framesToEstablish = 3;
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

using Looks = decltype(Track::looks);

Looks looksOf(const FoundBlob& found)
{
    Looks looks{};
    for (int band = 0; band < lookBands; ++band) {
        const auto [b, g, r] = found.colours.at(band);
        std::ranges::copy(std::array{b, g, r}, &looks.at(3 * band));
    }
    return looks;
}

// Returns 0 for the same colours, and 1 for any that are plainly different.
double unlikeness(const Looks& one, const Looks& other)
{
    double squares = 0;
    for (std::size_t i = 0; i < one.size(); ++i)
        squares += (one[i] - other[i]) * (one[i] - other[i]);
    return lesser(std::sqrt(squares / one.size()) / 45, 1.0);
}

// Works out one frame's tracks from the last frame's.
class FrameTracking {
public:
    FrameTracking(const BlobTracker::State& before, std::span<const FoundBlob> found,
                  std::vector<Sighting> blobs, const Job& job)
        : job_(job), smoothing_(job.settings.number(blobsSmoothing)), reach_(job.settings.number(blobsReach)),
          coasts_(job.settings.isOn(blobsCoast)), found_(found), blobs_(std::move(blobs)),
          grid_(blobs_, job.size), lastId_(before.lastId), claimed_(blobs_.size())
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
        partCompanions();
        assign(true);
        findDarts();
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
        const double wobble = greater(side - 4, 0.0); // A speck has no outline whose changes move its centre.
        const Offset group = track.mergedIn.sides();
        const double doubt = track.isMerged ? 0.8 * side + 0.3 * greater(group.x, group.y) : wobble;
        return lesser(farthestOf(track),
                      1.5 + 3 * track.usualError + doubt + (track.isMissing ? 0.6 : 2.2) * step);
    }
    double farthestOf(const Track& track) const
    {
        return reach_ + greater(track.usual.sides().x, track.usual.sides().y) / 2;
    }

    double costOf(const Track& track, const Forecast& forecast, int blob) const
    {
        const Sighting& seen = blobs_[blob];
        const Offset miss = seen.centre - forecast.expected.centre;
        const double growth = sideOf(seen) - sideOf(track.usual);
        const double area = track.usual.area;
        // A blob with room for several says nothing about which of them is which.
        if (track.isMerged && seen.area > 1.4 * area && seen.holds(forecast.expected.centre))
            return 0.5 * area;
        const double handicap = track.isMissing || track.frames < framesToEstablish ? 1 + area * 0.25 : 0;
        const double colours = coasts_ ? area * unlikeness(track.looks, looksOf(found_[blob])) : 0;
        return (track.isMerged ? 0.25 : 1) * miss.dot(miss) + growth * growth + handicap + colours;
    }

    // In a crowd, a blob that appears far from one that has vanished is more likely to be another than to
    // have leapt. So a newcomer leaps only as far as the crowd's own steps suggest.
    double leapInCrowd() const
    {
        std::vector<double> steps;
        std::size_t present = 0;
        for (std::size_t number = 0; number < tracks_.size(); ++number) {
            present += tracks_[number].isMissing ? 0 : 1;
            if (const int blob = forecasts_[number].blob; blob >= 0 && !tracks_[number].isMissing)
                steps.push_back((blobs_[blob].centre - tracks_[number].usual.centre).length());
        }
        if (5 * steps.size() <= 3 * present)
            return reach_;
        const auto brisk = steps.begin() + std::ssize(steps) * 3 / 4;
        std::ranges::nth_element(steps, brisk);
        return 2 * *brisk;
    }

    // Tracks first take the blobs near their forecasts. In a second round, those that are left may leap.
    void assign(bool mayLeap)
    {
        const bool isCrowd = tracks_.size() >= smallestCrowd;
        const double leap = mayLeap && isCrowd ? leapInCrowd() : reach_;
        Choices choices;
        std::vector<int> asking;
        for (int number = 0; number < std::ssize(tracks_); ++number) {
            const Track& track = tracks_[number];
            const Forecast& forecast = forecasts_[number];
            const bool canLeap = isCrowd ? track.frames == 1 && !track.isMissing
                                         : !track.isMissing || job_.time - track.placedAt <= 0.5;
            if (forecast.blob >= 0 || (mayLeap && !canLeap))
                continue;
            const double gate =
                mayLeap ? farthestOf(track) - greater(reach_ - leap, 0.0) : gateOf(track, forecast);
            const auto first = static_cast<std::ptrdiff_t>(choices.choices.size());
            grid_.search(forecast.expected.centre, gate, [&](int blob) {
                if (!claimed_[blob] && (blobs_[blob].centre - forecast.expected.centre).length() <= gate)
                    choices.choices.push_back({blob, costOf(track, forecast, blob)});
            });
            constexpr std::ptrdiff_t mostChoices = 4;
            if (std::ssize(choices.choices) > first + mostChoices) {
                const auto own = choices.choices.begin() + first;
                std::ranges::nth_element(own, own + mostChoices, choices.choices.end(), {},
                                         &Choices::Choice::cost);
                choices.choices.resize(first + mostChoices);
            }
            choices.endRow((track.isMerged ? 2.5 * track.usual.area : gate * gate + 2 * track.usual.area) +
                           (mayLeap ? 1e9 : 0));
            asking.push_back(number);
        }
        const std::vector<int> taken = cheapestAssignment(choices, static_cast<int>(blobs_.size()));
        for (std::size_t row = 0; row < asking.size(); ++row) {
            forecasts_[asking[row]].blob = taken[row];
            if (taken[row] >= 0)
                claimed_[taken[row]] = true;
        }
    }

    // A fast thing in a slow crowd gives itself away by its third frame, as three new blobs in a line.
    void findDarts()
    {
        std::vector<int> darts;
        std::vector<Sighting> starts;
        for (int number = 0; number < std::ssize(tracks_); ++number) {
            const Track& track = tracks_[number];
            if (track.frames == 1 && forecasts_[number].blob < 0)
                track.isMissing ? starts.push_back(track.usual) : darts.push_back(number);
        }
        if (darts.empty() || starts.empty())
            return;
        BoxGrid earlier(starts, job_.size);
        for (const int number : darts) {
            const Sighting& second = tracks_[number].usual;
            int& found = forecasts_[number].blob;
            earlier.search(second.centre, reach_, [&](int start) {
                const Offset step = second.centre - starts[start].centre;
                const auto isAlike = [&](const Sighting& other) {
                    return std::abs(other.area - second.area) <= 0.25 * second.area;
                };
                grid_.search(second.centre + step, 1, [&](int blob) {
                    if (found < 0 && !claimed_[blob] && step.length() <= reach_ &&
                        (blobs_[blob].centre - second.centre - step).length() <= 1.5 &&
                        isAlike(blobs_[blob]) && isAlike(starts[start]))
                        claimed_[found = blob] = true;
                });
            });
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
                    joined.area > 1.15 * expected.area || joined.sides().x > 1.4 * sides.x + 1 ||
                    joined.sides().y > 1.4 * sides.y + 1)
                    return;
                whole = joined;
                claimed_[blob] = true;
                forecast.pieces.push_back(blob);
            });
        }
    }

    // A post cuts a thing at one place in the picture. A gap that travels along is between two things, which
    // came into view side by side.
    void partCompanions()
    {
        for (std::size_t number = 0, count = tracks_.size(); number < count; ++number) {
            Track& track = tracks_[number];
            Forecast& forecast = forecasts_[number];
            const std::optional<double> firstGap = std::exchange(track.gapAt, std::nullopt);
            if (forecast.pieces.size() != 1)
                continue;
            int piece = forecast.pieces.front();
            if (blobs_[piece].area > blobs_[forecast.blob].area)
                std::swap(piece, forecast.blob);
            forecast.pieces = {piece};
            const Sighting& own = blobs_[forecast.blob];
            const Sighting& other = blobs_[piece];
            if (other.area < 0.4 * own.area ||
                lesser(own.sides().y, other.sides().y) < 0.5 * own.joinedWith(other).sides().y)
                continue;
            const double gap = (greater(own.first.x, other.first.x) + lesser(own.last.x, other.last.x)) / 2;
            track.gapAt = firstGap.value_or(gap);
            if (std::abs(gap - firstGap.value_or(gap)) < 2)
                continue;
            Track companion = track;
            companion.id = std::exchange(track.pieceId, 0);
            companion.pieceId = 0;
            const Offset step = forecast.expected.centre - track.usual.centre;
            const auto settle = [&](Track& one, int blob) {
                one.usual = blobs_[blob].movedBy(step * -1);
                one.speedometer = Speedometer(one.usual.centre);
                one.looks = looksOf(found_[blob]);
                return Forecast{blobs_[blob], blob};
            };
            forecast = settle(track, forecast.blob);
            forecasts_.push_back(settle(companion, piece));
            tracks_.push_back(companion);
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
        const double share = greater(1.0 / (track.frames + 1), seen.area < usual.area ? 0.05 : 0.3);
        const auto blend = [share](auto from, auto to) { return from + (to - from) * share; };
        move(track,
             {seen.centre, blend(usual.first, seen.first), blend(usual.last, seen.last),
              blend(usual.area, seen.area)},
             0.75);
        const Looks looks = looksOf(found_[forecast.blob]);
        const auto lookShare = static_cast<float>(greater(1.0 / track.frames, 0.05));
        for (std::size_t i = 0; i < looks.size(); ++i)
            track.looks[i] += (looks[i] - track.looks[i]) * lookShare;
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
            const bool isDoubted = member != eldest && room < 0.4 * track.usual.area;
            track.doubtedFor = isDoubted ? track.doubtedFor + job_.time - track.placedAt : 0;
            move(track, forecasts_[member].expected, 0.95);
            track.isMerged = true;
            track.mergedIn = blobs_[blob];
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
            tracks_.back().looks = looksOf(found_[blob]);
            rows_.push_back({lastId_, blob, blobs_[blob], {}, false});
        }
    }

    const Job& job_;
    double smoothing_;
    double reach_;
    bool coasts_;
    std::span<const FoundBlob> found_;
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
    State after = FrameTracking(*before, blobs, std::move(sightings), job).run(rows);
    highestId_ = greater(highestId_, after.lastId);
    const std::size_t count = after.tracks.size();
    history_.end(std::move(after), count);
    return rows;
}

} // namespace kernelcam
