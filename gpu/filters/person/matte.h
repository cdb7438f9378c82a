#pragma once

#include "core/between.h"
#include "core/runner.h"
#include "filters/person/network.h"

#include <cmath>

// These functions take a frame to the network, and make a full-size mask of its answer. A cell is one pixel
// of the network's input.
namespace kernelcam {

// Averages up to 4x4 of the frame's pixels into each cell.
template <PassRunner Runner>
void sampleFrame(const Runner& runner, Plane frame, Size size, Size grid, float* rgb)
{
    const Size samples{clamped(divideRoundingUp(size.width, grid.width), 1, 4),
                       clamped(divideRoundingUp(size.height, grid.height), 1, 4)};
    const float across = static_cast<float>(size.width) / static_cast<float>(grid.width * samples.width);
    const float down = static_cast<float>(size.height) / static_cast<float>(grid.height * samples.height);
    const float scale = 1 / static_cast<float>(255 * samples.width * samples.height);
    runner.forEach(grid, [=] KERNELCAM_SHARED(int x, int y) {
        int columns[4];
        for (int i = 0; i < 4; ++i)
            columns[i] = static_cast<int>((static_cast<float>(x * samples.width + i) + 0.5F) * across);
        int sums[3] = {};
        for (int j = 0; j < samples.height; ++j) {
            const Colour* row = frame.rowOf<Colour>(
                static_cast<int>((static_cast<float>(y * samples.height + j) + 0.5F) * down));
            KERNELCAM_UNROLL
            for (int i = 0; i < 4; ++i) {
                if (i < samples.width)
                    sums[0] += row[columns[i]].r, sums[1] += row[columns[i]].g, sums[2] += row[columns[i]].b;
            }
        }
        for (int channel = 0; channel < 3; ++channel)
            rgb[3 * (y * grid.width + x) + channel] = static_cast<float>(sums[channel]) * scale;
    });
}

// Reads the network's answer for a cell.
struct RawChance {
    const float* squares;
    int width;

    KERNELCAM_HOST_DEVICE float operator()(int x, int y) const
    {
        // The order of these also turns what is not a number into 0.
        return lesser(
            greater(squares[(y / 2 * (width / 2) + x / 2) * channelBlock + y % 2 * 2 + x % 2], 0.0F), 1.0F);
    }
};

struct alignas(16) MatteCell {
    float rgb[3];
    float chance;
};

// Where the picture stands still, a change in the answer is only noise. Where it moves, the mask must not
// lag.
template <PassRunner Runner>
void steadyChances(const Runner& runner, Size grid, const float* rgb, RawChance raw, const MatteCell* before,
                   float steadiness, MatteCell* cells)
{
    runner.forEach(grid, [=] KERNELCAM_SHARED(int x, int y) {
        const int at = y * grid.width + x;
        float chance = raw(x, y);
        if (before != nullptr && fabsf(chance - before[at].chance) > 0.002F) {
            float change = 0;
            for (int i = 0; i < 9; ++i) {
                const int near = clamped(y + i / 3 - 1, 0, grid.height - 1) * grid.width +
                                 clamped(x + i % 3 - 1, 0, grid.width - 1);
                for (int channel = 0; channel < 3; ++channel)
                    change += fabsf(rgb[3 * near + channel] - before[near].rgb[channel]) / 27;
            }
            chance += (before[at].chance - chance) * steadiness * clamped(1.2F - 25 * change, 0.0F, 1.0F);
        }
        cells[at] = {{rgb[3 * at], rgb[3 * at + 1], rgb[3 * at + 2]}, chance};
    });
}

// Beyond this, the network's answer stands whatever the colours say.
inline constexpr float leastDoubt = 0.02F;

// Says how much a colour is like the person near a cell, from -0.5 for the background's to 0.5 for the
// person's.
struct alignas(16) Likeness {
    float weights[3];
    float offset;

    KERNELCAM_HOST_DEVICE float of(const Colour& colour) const
    {
        return offset + weights[0] * static_cast<float>(colour.r) +
               weights[1] * static_cast<float>(colour.g) + weights[2] * static_cast<float>(colour.b);
    }
};

// A colour is measured along the line between the mean colours of the two sides. The more each side's own
// colours vary, the less that is trusted. It is not trusted at all where one side has no cells that the
// network is sure of, because a wide patch of doubt would then be cut into speckles.
template <PassRunner Runner>
void findLikenesses(const Runner& runner, Size grid, const MatteCell* cells, Likeness* likenesses)
{
    runner.forEach(grid, [=] KERNELCAM_SHARED(int x, int y) {
        const auto cellAt = [&](int dx, int dy) -> const MatteCell& {
            return cells[clamped(y + dy, 0, grid.height - 1) * grid.width +
                         clamped(x + dx, 0, grid.width - 1)];
        };
        Likeness& likeness = likenesses[y * grid.width + x];
        likeness = {};
        if (const float own = cellAt(0, 0).chance; own < leastDoubt / 4 || own > 1 - leastDoubt / 4)
            return;
        float sums[2][5] = {}; // Each side has its three colours, their squares, and its weight.
        for (int i = 0; i < 25; ++i) {
            const MatteCell& cell = cellAt(2 * (i % 5 - 2), 2 * (i / 5 - 2));
            const float square =
                cell.rgb[0] * cell.rgb[0] + cell.rgb[1] * cell.rgb[1] + cell.rgb[2] * cell.rgb[2];
            KERNELCAM_UNROLL
            for (int side = 0; side < 2; ++side) {
                const float sureness = side == 0 ? 1 - cell.chance : cell.chance;
                const float weight = sureness * sureness * sureness * sureness + 1e-6F;
                for (int channel = 0; channel < 3; ++channel)
                    sums[side][channel] += weight * cell.rgb[channel];
                sums[side][3] += weight * square;
                sums[side][4] += weight;
            }
        }
        float length = 0.003F + 2 * (sums[0][3] / sums[0][4] + sums[1][3] / sums[1][4]);
        float way[3];
        float middle = 0;
        for (int channel = 0; channel < 3; ++channel) {
            const float behind = sums[0][channel] / sums[0][4];
            const float person = sums[1][channel] / sums[1][4];
            way[channel] = person - behind;
            middle += way[channel] * (person + behind) / 2;
            length += way[channel] * way[channel] - 2 * (behind * behind + person * person);
        }
        const float support = lesser(lesser(sums[0][4], sums[1][4]) / 6, 1.0F);
        const float scale = support * support / length;
        likeness = {{way[0] * scale / 255, way[1] * scale / 255, way[2] * scale / 255}, -middle * scale};
    });
}

// Gives the mask for a pixel of the frame. `widened` has the chances at the frame's width.
struct RefinedMask {
    Plane frame;
    Size size;
    Size grid;
    Plane widened;
    const Likeness* likenesses;

    KERNELCAM_HOST_DEVICE auto inRow(int y) const
    {
        const auto down = Between::of(y, size.height, grid.height);
        return [this, y, down, above = widened.rowOf<float>(down.first),
                below = widened.rowOf<float>(down.second)](int x) {
            const float chance = above[x] + (below[x] - above[x]) * down.share;
            return fabsf(chance - 0.5F) > 0.5F - leastDoubt ? whiteIf(chance > 0.5F)
                                                            : atEdge(x, y, down, chance);
        };
    }

    KERNELCAM_HOST_DEVICE std::uint8_t operator()(int x, int y) const { return inRow(y)(x); }

    KERNELCAM_OUT_OF_LINE std::uint8_t atEdge(int x, int y, Between down, float chance) const
    {
        const auto across = Between::of(x, size.width, grid.width);
        const Colour& colour = frame.rowOf<Colour>(y)[x];
        const float likeness = down.blend([&](int row) {
            return across.blend([&](int column) { return likenesses[row * grid.width + column].of(colour); });
        });
        const float doubt = lesser(8 * chance * (1 - chance), 1.0F);
        return roundToByte(127.5F + 450 * (chance - 0.5F + doubt * clamped(1.2F * likeness, -0.5F, 0.5F)));
    }
};

// Sets a layer's channels side by side.
struct ChannelMosaic {
    const float* values;
    LayerShape shape;
    Size size;
    Size tiles;

    ChannelMosaic(const float* layer, LayerShape layerShape, Size picture)
        : values(layer), shape(layerShape), size(picture)
    {
        tiles.width = static_cast<int>(std::ceil(std::sqrt(shape.channels)));
        tiles.height = divideRoundingUp(shape.channels, tiles.width);
    }

    KERNELCAM_HOST_DEVICE Colour operator()(int x, int y) const
    {
        // Unused rows of tiles are left above and below, so that each tile has the picture's shape.
        const int across = x * tiles.width;
        const int down = y * tiles.width - (tiles.width - tiles.height) * size.height / 2;
        const int channel = down / size.height * tiles.width + across / size.width;
        if (down < 0 || channel >= shape.channels || across % size.width < 2 * tiles.width ||
            down % size.height < 2 * tiles.width)
            return {36, 30, 28};
        const int pixel = down % size.height * shape.height / size.height * shape.width +
                          across % size.width * shape.width / size.width;
        const float value = values[pixel * shape.pitch + channel];
        const float strength = 255 * fabsf(value) / (fabsf(value) + 1.5F);
        const std::uint8_t most = roundToByte(1.5F * strength);
        const std::uint8_t least = roundToByte(strength * strength / 320);
        return value > 0 ? Colour{least, roundToByte(strength), most}
                         : Colour{most, roundToByte(0.8F * strength), least};
    }
};

} // namespace kernelcam
