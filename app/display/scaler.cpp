#include "display/scaler.h"

#include "cpu/simd.h"
#include "cpu/threads.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <span>
#include <utility>

namespace kernelcam {
namespace {

constexpr int unit = 256;
constexpr std::uint32_t opaque = 0xFF000000;

// The sums of `Bytes` columns stay in registers.
template <int Bytes>
void blendColumns(Plane image, int x, int first, std::span<const std::uint16_t> weights, std::uint8_t* out)
{
    std::array<std::uint16_t, Bytes> sums;
    sums.fill(unit / 2);
    for (const std::uint16_t weight : weights) {
        const std::uint8_t* row = image.row(first++) + x;
        for (int i = 0; i < Bytes; ++i)
            sums[i] = static_cast<std::uint16_t>(sums[i] + weight * row[i]);
    }
    for (int i = 0; i < Bytes; ++i)
        out[x + i] = static_cast<std::uint8_t>(sums[i] / unit);
}

void blendDown(Plane image, int first, std::span<const std::uint16_t> weights, int bytes, std::uint8_t* out)
{
    withWidestVectors([=](auto) {
        constexpr int run = 64;
        int x = 0;
        for (; x + run <= bytes; x += run)
            blendColumns<run>(image, x, first, weights, out);
        for (; x < bytes; ++x)
            blendColumns<1>(image, x, first, weights, out);
    });
}

// `Count` is the number of taps, or 0 if that is known only at run time.
template <bool Colour, int Count>
void blendAcross(const std::uint8_t* row, const Scaler::Taps& taps, std::uint32_t* __restrict out)
{
    const int count = Count > 0 ? Count : taps.count;
    const std::uint16_t* weights = taps.weights.data();
    for (const int first : taps.first) {
        if constexpr (Colour) {
            std::uint32_t blueAndRed = 0x00800080;
            std::uint32_t green = 0x00008000;
            for (int tap = 0; tap < count; ++tap) {
                std::uint32_t pixel = 0;
                std::memcpy(&pixel, row + 3 * (first + tap), sizeof pixel);
                blueAndRed += weights[tap] * (pixel & 0x00FF00FF);
                green += weights[tap] * (pixel & 0x0000FF00);
            }
            *out++ = opaque | (blueAndRed & 0xFF00FF00) >> 8 | (green & 0x00FF0000) >> 8;
        } else {
            std::uint32_t sum = unit / 2;
            for (int tap = 0; tap < count; ++tap)
                sum += weights[tap] * row[first + tap];
            *out++ = opaque | sum / unit * 0x010101;
        }
        weights += count;
    }
}

template <bool Colour> auto blendAcrossFor(int count)
{
    constexpr std::array unrolled{blendAcross<Colour, 0>, blendAcross<Colour, 1>, blendAcross<Colour, 2>,
                                  blendAcross<Colour, 3>, blendAcross<Colour, 4>, blendAcross<Colour, 5>,
                                  blendAcross<Colour, 6>, blendAcross<Colour, 7>};
    return unrolled[count < std::ssize(unrolled) ? count : 0];
}

void enlarge(const ImageView& image, Crop part, Plane target, Size size, std::vector<int>& columns)
{
    const auto nearest = [](int position, double start, double step, int length) {
        return std::min(static_cast<int>(start + (position + 0.5) * step), length - 1);
    };
    columns.resize(size.width);
    for (int x = 0; x < size.width; ++x)
        columns[x] = nearest(x, part.x, part.width / size.width, image.layout.width);
    for (int y = 0, last = -1; y < size.height; ++y) {
        const int row = nearest(y, part.y, part.height / size.height, image.layout.height);
        auto* out = target.rowOf<std::uint32_t>(y);
        if (std::exchange(last, row) == row) {
            std::copy_n(target.rowOf<std::uint32_t>(y - 1), size.width, out);
        } else if (image.layout.format == PixelFormat::Bgr) {
            const Colour* in = image.planes[0].rowOf<Colour>(row);
            std::ranges::transform(columns, out,
                                   [in](int x) { return opaque | in[x].r << 16 | in[x].g << 8 | in[x].b; });
        } else {
            const std::uint8_t* in = image.planes[0].row(row);
            std::ranges::transform(columns, out, [in](int x) { return opaque | in[x] * 0x010101; });
        }
    }
}

} // namespace

Crop Scaler::scale(const ImageView& image, Crop part, Plane target, Size size)
{
    if (part.width < size.width && part.width < image.layout.width) {
        enlarge(image, part, target, size, nearestColumns_);
        return part;
    }
    ImageView inner = image;
    inner.layout.width = std::max(1, static_cast<int>(std::lround(part.width)));
    inner.layout.height = std::max(1, static_cast<int>(std::lround(part.height)));
    const int left = std::min(static_cast<int>(std::lround(part.x)), image.layout.width - inner.layout.width);
    const int top =
        std::min(static_cast<int>(std::lround(part.y)), image.layout.height - inner.layout.height);
    inner.planes[0].data =
        image.planes[0].row(top) + (image.layout.format == PixelFormat::Bgr ? 3 : 1) * left;
    scale(inner, target, size);
    return {1.0 * left, 1.0 * top, 1.0 * inner.layout.width, 1.0 * inner.layout.height};
}

void Scaler::Taps::prepare(int inputs, int outputs)
{
    if (inputs == from && outputs == to)
        return;
    from = inputs;
    to = outputs;
    // In units of 1/to of an input, output i covers i * from up to (i + 1) * from.
    count = 0;
    for (int i = 0; i < to; ++i)
        count = std::max(count, divideRoundingUp((i + 1) * from, to) - i * from / to);
    first.clear();
    weights.clear();
    for (int i = 0; i < to; ++i) {
        first.push_back(std::min(i * from / to, from - count));
        // Differences of a rounded running total always add up to one.
        const auto covered = [&](int input) {
            return (std::clamp(input * to - i * from, 0, from) * unit + from / 2) / from;
        };
        for (int input = first.back(); input < first.back() + count; ++input)
            weights.push_back(static_cast<std::uint16_t>(covered(input + 1) - covered(input)));
    }
}

void Scaler::scale(const ImageView& image, Plane target, Size size)
{
    across_.prepare(image.layout.width, size.width);
    down_.prepare(image.layout.height, size.height);
    const auto blend = image.layout.format == PixelFormat::Bgr ? blendAcrossFor<true>(across_.count)
                                                               : blendAcrossFor<false>(across_.count);
    const int height = image.layout.height;
    forEachBandIfLarge(image.layout.size(), [&](int top, int bottom) {
        std::array<std::uint8_t, 3 * maxFrameSide + 1> row{}; // A BGR pixel is read as four bytes.
        for (int y = top * size.height / height; y < bottom * size.height / height; ++y) {
            blendDown(image.planes[0], down_.first[y],
                      std::span(down_.weights).subspan(y * down_.count, down_.count),
                      image.layout.rowBytes(0), row.data());
            blend(row.data(), across_, target.rowOf<std::uint32_t>(y));
        }
    });
}

} // namespace kernelcam
