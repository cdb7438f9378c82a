#include "filters/blobs/splitting.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace kernelcam {
namespace {

constexpr float levelsInAPixel = 8;

// Returns each pixel's distance from the nearest clear one, in eighths of a pixel, with a clear rim all
// round. Columns come first, and each row is then the lower envelope of its parabolas, as Felzenszwalb and
// Huttenlocher showed.
std::vector<int> distancesIn(const BitMask& mask, Size padded)
{
    const int width = padded.width;
    std::vector<int> all(static_cast<std::size_t>(width) * padded.height);
    for (int y = 1; y <= mask.size.height; ++y) {
        for (int x = 1; x <= mask.size.width; ++x)
            all[y * width + x] = mask.test(x - 1, y - 1) ? all[(y - 1) * width + x] + 1 : 0;
    }
    for (int at = (padded.height - 1) * width - 1; at >= 0; --at)
        all[at] = lesser(all[at], all[at + width] + 1);

    std::vector<int> squares(width);
    std::vector<std::pair<int, double>> envelope; // Each parabola is the lowest from that place on.
    for (int* row = all.data(); row != all.data() + all.size(); row += width) {
        for (int end = 1; end < width; ++end) {
            if (row[end] == 0)
                continue;
            const int start = end - 1;
            end = static_cast<int>(std::find(row + end, row + width, 0) - row);
            envelope.assign(1, {start, -1e18});
            squares[start] = start * start;
            for (int x = start + 1; x <= end; ++x) {
                squares[x] = row[x] * row[x] + x * x;
                const auto crossing = [&] {
                    return (squares[x] - squares[envelope.back().first]) /
                           (2.0 * (x - envelope.back().first));
                };
                while (crossing() <= envelope.back().second)
                    envelope.pop_back();
                envelope.emplace_back(x, crossing());
            }
            for (int x = end - 1; x > start; --x) {
                while (envelope.back().second > x)
                    envelope.pop_back();
                const int nearest = envelope.back().first;
                row[x] = static_cast<int>(levelsInAPixel * std::sqrt(static_cast<float>(
                                                               squares[nearest] - 2 * x * nearest + x * x)));
            }
        }
    }
    return all;
}

std::vector<int> highestFirst(const std::vector<int>& heights)
{
    std::vector<int> starts(std::ranges::max(heights) + 2);
    for (const int height : heights)
        starts[starts.size() - 1 - height] += height > 0 ? 1 : 0;
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<int> order(starts.back());
    for (int at = 0; at < std::ssize(heights); ++at) {
        if (heights[at] > 0)
            order[starts[starts.size() - 2 - heights[at]]++] = at;
    }
    return order;
}

} // namespace

// This is a watershed on the distances. Two hills that meet stay apart only if the lower one stands well
// above the pass between them, so a ragged outline splits nothing.
void splitTouching(const BitMask& mask)
{
    const int width = mask.size.width + 2;
    const std::vector<int> heights = distancesIn(mask, {width, mask.size.height + 2});
    const std::vector<int> order = highestFirst(heights);
    const std::array around{-1, 1, -width, width, -width - 1, -width + 1, width - 1, width + 1};

    // A hill is known by its peak.
    std::vector<int> parents(heights.size());
    const auto peakOf = [&](int at) {
        while (parents[at] != at)
            at = parents[at] = parents[parents[at]];
        return at;
    };
    for (const int at : order) {
        int uphill = at;
        for (const int step : around) {
            if (parents[at + step] != 0 && (uphill == at || heights[at + step] > heights[uphill]))
                uphill = at + step;
        }
        parents[at] = uphill;
        for (const int step : around) {
            int lower = peakOf(at);
            int higher = parents[at + step] != 0 ? peakOf(at + step) : lower;
            if (heights[lower] > heights[higher])
                std::swap(lower, higher);
            if (static_cast<float>(heights[lower] - heights[at]) <
                greater(1.5F * levelsInAPixel, 0.12F * static_cast<float>(heights[lower])))
                parents[lower] = higher;
        }
    }
    for (const int at : order) {
        const auto isSet = [&](int pixel) { return mask.test(pixel % width - 1, pixel / width - 1); };
        const int own = peakOf(at);
        const bool touchesOther = std::ranges::any_of(around, [&](int step) {
            return heights[at + step] > 0 && peakOf(at + step) < own && isSet(at + step);
        });
        if (touchesOther)
            mask.at((at % width - 1) / wordBits, at / width - 1) &=
                ~(Word{1} << ((at % width - 1) % wordBits));
    }
}

} // namespace kernelcam
