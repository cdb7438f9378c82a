#include "filters/blobs/outline.h"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace kernelcam {
namespace {

// These go clockwise from the right.
constexpr std::array<Point, 8> neighbours{
    {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};

Offset offsetOf(Point point)
{
    return {1.0 * point.x, 1.0 * point.y};
}

double distanceFromLine(Offset place, Offset from, Offset to)
{
    const double length = (to - from).length();
    return length > 0 ? std::abs((to - from).cross(place - from)) / length : (place - from).length();
}

} // namespace

// Returns the outline's length by Vossepoel and Smeulders's weights, which do not count a slanted edge's
// steps as length.
double OutlineMeter::trace(const BitMask& mask, Point start)
{
    const auto nextFrom = [&](Point place, int heading) {
        for (int turn = 0; turn < 8; ++turn) {
            const int way = (heading + 7 - heading % 2 + turn) % 8;
            const Point next{place.x + neighbours[way].x, place.y + neighbours[way].y};
            if (next.x >= 0 && next.y >= 0 && next.x < mask.size.width && next.y < mask.size.height &&
                mask.test(next.x, next.y))
                return way;
        }
        return -1;
    };
    outline_.assign(1, start);
    const int first = nextFrom(start, 4);
    double length = 0;
    Point place = start;
    for (int way = first; way >= 0;) {
        place = {place.x + neighbours[way].x, place.y + neighbours[way].y};
        const int next = nextFrom(place, way);
        length += (way % 2 == 0 ? 0.980 : 1.406) - (next != way ? 0.091 : 0);
        if (place == start && next == first)
            break;
        outline_.push_back(place);
        way = next;
    }
    return length;
}

// Only the two ends of each row can be on the hull, and those are in order already.
void OutlineMeter::findHull(const Blob& blob)
{
    rowEnds_.assign(blob.last.y - blob.first.y + 1, {blob.last.x, blob.first.x});
    for (const auto [x, y] : outline_) {
        auto& [left, right] = rowEnds_[y - blob.first.y];
        left = lesser(left, x);
        right = greater(right, x);
    }
    hull_.clear();
    const auto rows = static_cast<int>(rowEnds_.size());
    for (int step = 0; step <= 2 * rows; ++step) {
        const int row = step < rows ? step : step < 2 * rows ? 2 * rows - 1 - step : 0;
        const Point next{rowEnds_[row][step < rows || step == 2 * rows ? 1 : 0], blob.first.y + row};
        if (!hull_.empty() && hull_.back() == next)
            continue;
        const auto turn = [&] {
            const Offset last = offsetOf(hull_.back());
            const Offset along = last - offsetOf(hull_[hull_.size() - 2]);
            const Offset onward = offsetOf(next) - last;
            return along.cross(onward) != 0 ? along.cross(onward) : -along.dot(onward);
        };
        while (hull_.size() > 1 && turn() <= 0)
            hull_.pop_back();
        hull_.push_back(next);
    }
}

// The smallest box has a side along one of the hull's edges.
void OutlineMeter::fitBox(BlobShape& shape) const
{
    Offset sides;
    Offset direction{1, 0};
    double least = 1e18;
    double around = 0;
    int pixelsOnHull = 0;
    for (std::size_t edge = 1; edge < hull_.size(); ++edge) {
        const Point step{hull_[edge].x - hull_[edge - 1].x, hull_[edge].y - hull_[edge - 1].y};
        std::array<int, 3> extremes{};
        for (const Point corner : hull_) {
            const Point from{corner.x - hull_[edge].x, corner.y - hull_[edge].y};
            const int along = from.x * step.x + from.y * step.y;
            extremes = {lesser(extremes[0], along), greater(extremes[1], along),
                        greater(extremes[2], step.x * from.y - step.y * from.x)};
        }
        const double length = offsetOf(step).length();
        around += length;
        pixelsOnHull += std::gcd(step.x, step.y);
        if (const Offset box = Offset{1.0 * extremes[1] - extremes[0], 1.0 * extremes[2]} * (1 / length);
            box.x * box.y < least) {
            least = box.x * box.y;
            sides = box;
            direction = offsetOf(step);
        }
    }
    // The hull runs through the centres of pixels. By Pick's theorem, the thing is this much larger on
    // average.
    const double margin = around > 0 ? lesser((pixelsOnHull + 2) / around, 1.0) : 1;
    shape.length = greater(sides.x, sides.y) + margin;
    shape.breadth = lesser(sides.x, sides.y) + margin;
    shape.angle = std::fmod(
        std::atan2(direction.y, direction.x) * 180 / std::numbers::pi + (sides.y > sides.x ? 450 : 360), 180);
}

Offset OutlineMeter::at(std::size_t place) const
{
    return offsetOf(outline_[place < outline_.size() ? place : place - outline_.size()]);
}

// This is Douglas and Peucker's method. It adds the corners from `from` up to, but without, `to`.
void OutlineMeter::simplify(std::size_t from, std::size_t to, double tolerance)
{
    const Offset start = at(from);
    const Offset chord = at(to) - start;
    std::size_t furthest = from;
    double most = tolerance * chord.length();
    for (std::size_t place = from + 1; place < to; ++place) {
        if (const double away = std::abs(chord.cross(at(place) - start)); away > most) {
            most = away;
            furthest = place;
        }
    }
    if (furthest == from) {
        corners_.push_back(start);
        return;
    }
    simplify(from, furthest, tolerance);
    simplify(furthest, to, tolerance);
}

int OutlineMeter::countCorners(Offset centre, double tolerance)
{
    const auto furthestFrom = [this](Offset origin) -> std::size_t {
        return std::ranges::max_element(outline_, {},
                                        [origin](Point point) {
                                            return (offsetOf(point) - origin).dot(offsetOf(point) - origin);
                                        }) -
               outline_.begin();
    };
    const std::size_t one = furthestFrom(centre);
    const std::size_t other = furthestFrom(at(one));
    corners_.clear();
    simplify(lesser(one, other), greater(one, other), tolerance);
    simplify(greater(one, other), lesser(one, other) + outline_.size(), tolerance);

    // Where an edge is parallel to a chord, the furthest point may be anywhere along it.
    for (std::size_t place = 0; place < corners_.size() && corners_.size() > 3;) {
        const std::size_t count = corners_.size();
        if (distanceFromLine(corners_[place], corners_[(place + count - 1) % count],
                             corners_[(place + 1) % count]) < tolerance)
            corners_.erase(corners_.begin() + static_cast<std::ptrdiff_t>(place));
        else
            ++place;
    }
    return static_cast<int>(lesser(corners_.size(), outline_.size()));
}

BlobShape OutlineMeter::measure(const BitMask& mask, const FoundBlob& found)
{
    BlobShape shape{};
    // The true outline lies half a pixel outside the traced one, all the way round.
    shape.perimeter =
        trace(mask, {found.moments.lastPixel % maxFrameSide, found.moments.lastPixel / maxFrameSide}) +
        std::numbers::pi;
    shape.circularity =
        lesser(4 * std::numbers::pi * found.blob.area / (shape.perimeter * shape.perimeter), 1.0);
    findHull(found.blob);
    fitBox(shape);
    shape.corners = countCorners(Sighting::of(found).centre, greater(0.025 * shape.perimeter, 1.0));
    return shape;
}

} // namespace kernelcam
