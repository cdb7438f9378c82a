#pragma once

#include "core/image_view.h"

namespace kernelcam {

inline constexpr int searchedLevels = 8;
inline constexpr int cornerMargin = 19; // A descriptor reads this far from its point.
inline constexpr std::uint8_t faintestCorner = 12;

// This is FAST-9 (Rosten and Drummond, 2006). The score says by how much nine neighbouring pixels on a circle
// are all brighter than its centre, or all darker, beyond faintestCorner. Positions are counted from the
// margin.
struct FastScore {
    Plane grey;

    KERNELCAM_HOST_DEVICE std::uint8_t operator()(int x, int y) const
    {
        using Byte = std::uint8_t;
        const Byte* middle = grey.row(y + cornerMargin) + x + cornerMargin;
        const std::ptrdiff_t down = grey.pitch;
        const Byte ring[16] = {
            middle[-3 * down], middle[1 - 3 * down], middle[2 - 2 * down],  middle[3 - down],
            middle[3],         middle[3 + down],     middle[2 + 2 * down],  middle[1 + 3 * down],
            middle[3 * down],  middle[3 * down - 1], middle[2 * down - 2],  middle[down - 3],
            middle[-3],        middle[-3 - down],    middle[-2 - 2 * down], middle[-1 - 3 * down]};
        const auto least = [](Byte one, Byte other) { return lesser(one, other); };
        const auto most = [](Byte one, Byte other) { return greater(one, other); };
        const auto above = [](Byte one, Byte other) {
            return static_cast<Byte>(greater(one, other) - other);
        };
        return above(
            most(above(bestArc(ring, least, most), *middle), above(*middle, bestArc(ring, most, least))),
            faintestCorner);
    }

    // Two arcs of nine share eight pixels, and those are put together from pairs and fours.
    template <typename Within, typename Among>
    KERNELCAM_HOST_DEVICE static std::uint8_t bestArc(const std::uint8_t* ring, Within within, Among among)
    {
        std::uint8_t twos[8];
        std::uint8_t fours[8];
        KERNELCAM_UNROLL
        for (int i = 0; i < 8; ++i)
            twos[i] = within(ring[2 * i + 1], ring[(2 * i + 2) % 16]);
        KERNELCAM_UNROLL
        for (int i = 0; i < 8; ++i)
            fours[i] = within(twos[i], twos[(i + 1) % 8]);
        std::uint8_t best = 0;
        KERNELCAM_UNROLL
        for (int i = 0; i < 8; ++i) {
            const std::uint8_t arcs =
                within(within(fours[i], fours[(i + 2) % 8]), among(ring[2 * i], ring[(2 * i + 9) % 16]));
            best = i == 0 ? arcs : among(best, arcs);
        }
        return best;
    }
};

// A level is cut into cells, and each cell offers at most one corner.
struct PyramidLevel {
    Plane grey;
    Plane scores;
    Size scored; // This is the size of the part inside the margin.
    Size cell;   // Its width is a multiple of 8.
    Size cells;
    int firstCell;
    float scale;
};

struct PyramidLevels {
    std::array<PyramidLevel, searchedLevels> levels;
    int count = 0;
    int cellCount = 0;

    KERNELCAM_HOST_DEVICE int levelOfCell(int cell) const
    {
        int level = 0;
        while (level + 1 < count && cell >= levels[level + 1].firstCell)
            ++level;
        return level;
    }
};

struct Candidate {
    Point pixel; // This is the position within its pyramid level.
    Vector exact;
    float response; // It is 0 if the cell has no corner.
};

struct CornerOfCell {
    PyramidLevels pyramid;
    Candidate* candidates;

    KERNELCAM_HOST_DEVICE void operator()(int x, int y) const
    {
        const int index = y * cellsInARow + x;
        if (index >= pyramid.cellCount)
            return;
        const PyramidLevel& level = pyramid.levels[pyramid.levelOfCell(index)];
        const int own = index - level.firstCell;
        const Point peak = highestPeak(
            level, {own % level.cells.width * level.cell.width, own / level.cells.width * level.cell.height});
        candidates[index] =
            peak.x == 0 ? Candidate{} : measured(level.grey, {peak.x + cornerMargin, peak.y + cornerMargin});
    }

    static constexpr int cellsInARow = 128;

    // Returns the cell's best corner. Its x is 0 if there is none.
    KERNELCAM_HOST_DEVICE static Point highestPeak(const PyramidLevel& level, Point first)
    {
        Point peak;
        int best = 0;
        const int right = lesser(first.x + level.cell.width, level.scored.width - 1);
        for (int y = greater(first.y, 1); y < lesser(first.y + level.cell.height, level.scored.height - 1);
             ++y) {
            for (int start = first.x; start < right; start += 8) {
                std::uint64_t eight = level.scores.rowOf<std::uint64_t>(y)[start / 8];
                // This asks whether any of the eight bytes is above the best so far, or above 127.
                constexpr std::uint64_t ones = 0x0101'0101'0101'0101;
                if ((((eight + ones * (127 - lesser(best, 127))) | eight) & ones * 128) == 0)
                    continue;
                for (int x = start; x < right && eight != 0; ++x, eight >>= 8) {
                    if (const int score = static_cast<int>(eight & 255);
                        score > best && x > 0 && isPeak(level.scores, x, y, score)) {
                        best = score;
                        peak = {x, y};
                    }
                }
            }
        }
        return peak;
    }

    // When neighbours have equal scores, the first one counts as the peak.
    KERNELCAM_HOST_DEVICE static bool isPeak(Plane scores, int x, int y, int score)
    {
        const std::uint8_t* above = scores.row(y - 1) + x;
        const std::uint8_t* own = scores.row(y) + x;
        const std::uint8_t* below = scores.row(y + 1) + x;
        return score > greater(greater(above[-1], above[0]), greater(above[1], own[-1])) &&
               score >= greater(greater(own[1], below[-1]), greater(below[0], below[1]));
    }

    // Computes Harris's score over 7x7 pixels, in OpenCV's units. The same sums give Förstner's point, where
    // the edges in that window meet. That point is finer than a pixel, and stays on the same spot of an
    // object that is seen at another size.
    KERNELCAM_HOST_DEVICE static Candidate measured(Plane grey, Point at)
    {
        int xx = 0;
        int xy = 0;
        int yy = 0;
        int pullX = 0;
        int pullY = 0;
        for (int dy = -3; dy <= 3; ++dy) {
            const std::uint8_t* above = grey.row(at.y + dy - 1) + at.x;
            const std::uint8_t* own = above + grey.pitch;
            const std::uint8_t* below = own + grey.pitch;
            // Eight columns fill a vector, so the loop has an eighth that counts for nothing.
            for (int dx = -3; dx <= 4; ++dx) {
                const int counts = dx < 4 ? 1 : 0;
                const int gx = counts * (above[dx + 1] - above[dx - 1] + 2 * (own[dx + 1] - own[dx - 1]) +
                                         below[dx + 1] - below[dx - 1]);
                const int gy = counts * (below[dx - 1] - above[dx - 1] + 2 * (below[dx] - above[dx]) +
                                         below[dx + 1] - above[dx + 1]);
                xx += gx * gx;
                xy += gx * gy;
                yy += gy * gy;
                pullX += gx * (gx * dx + gy * dy);
                pullY += gy * (gx * dx + gy * dy);
            }
        }
        const auto unit = [](int sum) { return static_cast<float>(sum) / (4 * 7 * 255 * 4 * 7 * 255.0F); };
        const float determinant = unit(xx) * unit(yy) - unit(xy) * unit(xy);
        const float response = determinant - 0.04F * (unit(xx) + unit(yy)) * (unit(xx) + unit(yy));
        if (response <= 0)
            return {};
        return {at,
                {static_cast<float>(at.x) +
                     clamped((unit(yy) * unit(pullX) - unit(xy) * unit(pullY)) / determinant, -3.0F, 3.0F),
                 static_cast<float>(at.y) +
                     clamped((unit(xx) * unit(pullY) - unit(xy) * unit(pullX)) / determinant, -3.0F, 3.0F)},
                response};
    }
};

// A corner is ranked by its response, which is divided by more for each stronger corner in its block of 4x4
// cells. So the points spread over the picture, and do not crowd where its contrast is highest.
struct SpreadKey {
    PyramidLevels pyramid;
    const Candidate* candidates;
    std::uint32_t* keys;

    KERNELCAM_HOST_DEVICE void operator()(int index, int /*y*/) const
    {
        const PyramidLevel& level = pyramid.levels[pyramid.levelOfCell(index)];
        const float response = candidates[index].response;
        const Point first{(index - level.firstCell) % level.cells.width / 4 * 4,
                          (index - level.firstCell) / level.cells.width / 4 * 4};
        int place = 1;
        for (int y = first.y; y < lesser(first.y + 4, level.cells.height); ++y) {
            for (int x = first.x; x < lesser(first.x + 4, level.cells.width); ++x)
                place += candidates[level.firstCell + y * level.cells.width + x].response > response ? 1 : 0;
        }
        keys[index] = std::bit_cast<std::uint32_t>(response / static_cast<float>(place * place));
    }
};

} // namespace kernelcam
