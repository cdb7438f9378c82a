#include "filters/edges/edge_rows.h"
#include "core/byte_rows.h"
#include "cpu/row_buffer.h"

// Highway compiles this file once for each SIMD target.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/edges/edge_rows.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace kernelcam::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Shorts = hn::CappedTag<std::int16_t, 32>;
using UnsignedShorts = hn::RebindToUnsigned<Shorts>;
using Ints = hn::CappedTag<std::int32_t, 16>;
using Floats = hn::RebindToFloat<Ints>;

// Every kernel sums down the columns first, into rows like this, and then across.
template <typename T> class ColumnSums : public RowBuffer<T> {
public:
    void reflectBorders(int width, int radius, int channels = 1)
    {
        // The lanes past the border are never kept, but must not be read unset.
        std::fill_n(this->at(channels * width), 64 + channels * radius, T{});
        ByteRows{{}, {width, 1}, channels, Border::Reflect}.extend(this->at(), radius);
    }
};

template <typename Tag> HWY_INLINE int laneCount(Tag d)
{
    return static_cast<int>(hn::Lanes(d));
}

template <typename Tag, typename Narrow> HWY_INLINE hn::Vec<Tag> loadWidened(Tag d, const Narrow* from)
{
    return hn::PromoteTo(d, hn::LoadU(hn::Rebind<Narrow, Tag>(), from));
}

template <typename Tag> HWY_INLINE void storeBytes(Tag /*d*/, hn::Vec<Tag> levels, std::uint8_t* to)
{
    const hn::Rebind<std::uint8_t, Tag> bytes;
    hn::StoreU(hn::DemoteTo(bytes, levels), bytes, to);
}

template <typename Tag> HWY_INLINE hn::Vec<Tag> times(Tag d, hn::Vec<Tag> values, int weight)
{
    return weight == 1 ? values : values * hn::Set(d, static_cast<hn::TFromD<Tag>>(weight));
}

void classicBlur(const RowWindow& window, int width, int channels, std::uint8_t* out)
{
    const UnsignedShorts d;
    const std::array rows{window[-2], window[-1], window[0], window[1], window[2]};
    const RowWindow::Upcoming upcoming = window.upcoming;
    // These are what a column adds to the pixels that are 0, 1 and 2 away.
    std::array<ColumnSums<std::uint16_t>, 3> sums;
    for (int x = 0; x < channels * width; x += laneCount(d)) {
        prefetch(upcoming[0] + x);
        const auto centre = loadWidened(d, rows[2] + x);
        const auto inner = loadWidened(d, rows[1] + x) + loadWidened(d, rows[3] + x);
        const auto outer = loadWidened(d, rows[0] + x) + loadWidened(d, rows[4] + x);
        // The kernel's three columns are weights of (outer, inner, centre). They are built from each other by
        // adding.
        const auto shared = inner + centre + centre;
        const auto far = hn::ShiftLeft<1>(outer + inner + shared) + centre; // The weights are 2, 4, 5.
        const auto twiceFar = far + far;
        hn::StoreU(far, d, sums[2].at(x));
        hn::StoreU(twiceFar + shared, d, sums[1].at(x));      // The weights are 4, 9, 12.
        hn::StoreU(twiceFar + far - outer, d, sums[0].at(x)); // The weights are 5, 12, 15.
    }
    sums[1].reflectBorders(width, classicRadius, channels);
    sums[2].reflectBorders(width, classicRadius, channels);
    for (int x = 0; x < channels * width; x += laneCount(d)) {
        prefetch(upcoming[1] + x);
        prefetch(upcoming[2] + x);
        const auto sum = hn::LoadU(d, sums[2].at(x - 2 * channels)) + hn::LoadU(d, sums[1].at(x - channels)) +
                         hn::LoadU(d, sums[0].at(x)) + hn::LoadU(d, sums[1].at(x + channels)) +
                         hn::LoadU(d, sums[2].at(x + 2 * channels));
        const auto scaled = hn::MulHigh(sum + hn::Set(d, classicHalf), hn::Set(d, classicReciprocal));
        storeBytes(Shorts(), hn::BitCast(Shorts(), hn::ShiftRight<classicShift - 16>(scaled)), out + x);
    }
}

#if HWY_TARGET == HWY_SCALAR
void gaussianBlur(const RowWindow& rows, int width, int channels, const SeparableBlur& blur,
                  std::uint8_t* out)
{
    ColumnSums<int> sums;
    const auto weighed = [&](auto levelAt) {
        int sum = 0;
        for (int offset = -blur.radius; offset <= blur.radius; ++offset)
            sum += blur.taps[std::abs(offset)] * levelAt(offset);
        return sum;
    };
    for (int x = 0; x < channels * width; ++x)
        *sums.at(x) = weighed([&](int dy) { return rows[dy][x]; });
    sums.reflectBorders(width, blur.radius, channels);
    for (int x = 0; x < channels * width; ++x)
        out[x] = blur.normalise(weighed([&](int dx) { return *sums.at(x + channels * dx); }));
}
#else
// These two move each 16-bit number to the other half of its 32-bit lane.
HWY_INLINE hn::Vec<Shorts> raised(hn::Vec<Shorts> values)
{
    return hn::BitCast(Shorts(), hn::ShiftLeft<16>(hn::BitCast(Ints(), values)));
}

HWY_INLINE hn::Vec<Shorts> lowered(hn::Vec<Shorts> values)
{
    return hn::BitCast(Shorts(), hn::ShiftRight<16>(hn::BitCast(Ints(), values)));
}

// Multiplies the two numbers in each 32-bit lane by their weights, and adds the products.
HWY_INLINE hn::Vec<Ints> weighPairs(hn::Vec<Shorts> pairs, hn::Vec<Shorts> weights)
{
    auto high = hn::Zero(Ints());
    const auto low = hn::ReorderWidenMulAccumulate(Ints(), pairs, weights, hn::Zero(Ints()), high);
    return hn::RearrangeToOddPlusEven(low, high);
}

// Even and odd bytes are done apart, because widening and narrowing would cost more than the arithmetic. The
// column sums have 2^15 taken from them, so that they fit in signed numbers.
void gaussianBlur(const RowWindow& rows, int width, int channels, const SeparableBlur& blur,
                  std::uint8_t* out)
{
    const int bytes = channels * width;
    const int radius = blur.radius;
    const UnsignedShorts down;
    ColumnSums<std::uint16_t> sums;
    for (int x = 0; x < bytes; x += 2 * laneCount(down)) {
        prefetch(rows.upcoming[0] + x);
        const auto at = [&](int dy) HWY_ATTR {
            return hn::BitCast(down, hn::LoadU(hn::Repartition<std::uint8_t, Shorts>(), rows[dy] + x));
        };
        auto both = at(0) * hn::Set(down, blur.taps[0]);
        auto odd = hn::ShiftRight<8>(at(0)) * hn::Set(down, blur.taps[0]);
        for (int distance = 1; distance <= radius; ++distance) {
            const auto tap = hn::Set(down, blur.taps[distance]);
            both = both + (at(-distance) + at(distance)) * tap;
            odd = odd + (hn::ShiftRight<8>(at(-distance)) + hn::ShiftRight<8>(at(distance))) * tap;
        }
        const auto half = hn::Set(down, 1 << 15);
        hn::StoreInterleaved2(both - hn::ShiftLeft<8>(odd) - half, odd - half, down, sums.at(x));
    }
    sums.reflectBorders(width, radius, channels);

    const Shorts d;
    const auto start = hn::Set(Ints(), (256 << 15) + (1 << 15)); // This gives that back, and rounds.
    const auto middle = hn::BitCast(d, hn::Set(Ints(), blur.taps[0]));
    const auto middleOfOdd = raised(middle);
    for (int x = 0; x < bytes; x += laneCount(d)) {
        const auto at = [&](int dx) HWY_ATTR { return hn::BitCast(d, hn::LoadU(down, sums.at(x) + dx)); };
        auto even = start + weighPairs(at(0), middle);
        auto odd = start + weighPairs(at(0), middleOfOdd);
        for (int distance = 1; distance <= radius; ++distance) {
            const auto tap = hn::BitCast(d, hn::Set(down, blur.taps[distance]));
            const auto left = at(-channels * distance);
            const auto right = at(channels * distance);
            even = even + weighPairs(hn::OddEven(raised(right), left), tap);
            odd = odd + weighPairs(hn::OddEven(right, lowered(left)), tap);
        }
        storeBytes(d, hn::OddEven(hn::BitCast(d, odd), lowered(hn::BitCast(d, even))), out + x);
    }
}
#endif

#if HWY_TARGET == HWY_SCALAR
template <bool Plain>
HWY_INLINE hn::Vec<Shorts> levelsOf(hn::Vec<Shorts> gx, hn::Vec<Shorts> gy, Magnitude magnitude)
{
    return hn::Set(Shorts(), static_cast<std::int16_t>(magnitude({hn::GetLane(gx), hn::GetLane(gy)})));
}
#else
// Returns twice the square root, to a relative error of 1e-6. On Intel's processors this is faster than an
// exact root. No whole number has a root below 256 that is near enough to a half to round the other way.
HWY_INLINE hn::Vec<Floats> twiceRootOfWhole(hn::Vec<Floats> whole)
{
    const Floats d;
    const auto inverse = hn::ApproximateReciprocalSqrt(hn::Max(whole, hn::Set(d, 1)));
    const auto root = whole * inverse;
    return root * hn::NegMulAdd(root, inverse, hn::Set(d, 3));
}

// This is Magnitude's formula, for lanes that each hold gx and gy. The level is in the low 16 bits.
template <bool Plain> HWY_INLINE hn::Vec<Shorts> levelsOfPairs(hn::Vec<Shorts> pairs, Magnitude magnitude)
{
    const Floats d;
    const bool l2 = Plain || magnitude.norm == GradientNorm::L2;
    const auto sum =
        hn::ConvertTo(d, l2 ? weighPairs(pairs, pairs) : weighPairs(hn::Abs(pairs), hn::Set(Shorts(), 1)));
    // Adding 2^23 leaves the nearest integer at the bottom of the mantissa. The store later clamps it to 255.
    const auto rounding = hn::Set(d, 0x1p23F);
    if constexpr (Plain)
        return hn::BitCast(Shorts(), hn::MulAdd(twiceRootOfWhole(sum), hn::Set(d, 0.5F), rounding));
    const auto level = (l2 ? hn::Sqrt(sum) : sum) * hn::Set(d, magnitude.gain);
    return hn::BitCast(Shorts(), hn::Min(level, hn::Set(d, 255)) + rounding);
}

// Even and odd pixels are done apart, so that nothing moves between 32-bit lanes.
template <bool Plain>
HWY_INLINE hn::Vec<Shorts> levelsOf(hn::Vec<Shorts> gx, hn::Vec<Shorts> gy, Magnitude magnitude)
{
    const auto even = levelsOfPairs<Plain>(hn::OddEven(raised(gy), gx), magnitude);
    const auto odd = levelsOfPairs<Plain>(hn::OddEven(gy, lowered(gx)), magnitude);
    return hn::OddEven(raised(odd), even);
}
#endif

// `Plain` promises the L2 norm at a gain of 1.
template <GradientOperator Kind, bool Plain>
void gradientMagnitudeOf(const RowWindow window, int width, Magnitude magnitude, std::uint8_t* out)
{
    constexpr GradientTaps taps = tapsOf(Kind);
    const Shorts d;
    ColumnSums<std::int16_t> smoothed;
    ColumnSums<std::int16_t> differenced;
    for (int x = 0; x < width; x += laneCount(d)) {
        auto smooth = times(d, loadWidened(d, window[0] + x), taps.smoothing[0]);
        auto difference = hn::Zero(d);
        for (int distance = 1; distance <= taps.radius; ++distance) {
            const auto above = loadWidened(d, window[-distance] + x);
            const auto below = loadWidened(d, window[distance] + x);
            smooth = smooth + times(d, below + above, taps.smoothing[distance]);
            difference = difference + times(d, below - above, taps.derivative[distance]);
        }
        hn::StoreU(smooth, d, smoothed.at(x));
        hn::StoreU(difference, d, differenced.at(x));
    }
    smoothed.reflectBorders(width, taps.radius);
    differenced.reflectBorders(width, taps.radius);

    for (int x = 0; x < width; x += laneCount(d)) {
        for (const std::uint8_t* row : window.upcoming)
            prefetch(row + x);
        auto across = hn::Zero(d);
        auto down = times(d, hn::LoadU(d, differenced.at(x)), taps.smoothing[0]);
        for (int distance = 1; distance <= taps.radius; ++distance) {
            const auto rise =
                hn::LoadU(d, smoothed.at(x + distance)) - hn::LoadU(d, smoothed.at(x - distance));
            const auto pair =
                hn::LoadU(d, differenced.at(x + distance)) + hn::LoadU(d, differenced.at(x - distance));
            across = across + times(d, rise, taps.derivative[distance]);
            down = down + times(d, pair, taps.smoothing[distance]);
        }
        storeBytes(d, levelsOf<Plain>(across, down, magnitude), out + x);
    }
}

void gradientMagnitude(const RowWindow& rows, int width, GradientOperator kind, Magnitude magnitude,
                       std::uint8_t* out)
{
    // On other processors the estimate of a root is too rough for one Newton step to correct.
    constexpr bool estimatesWell = HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3;
    if (estimatesWell && kind == GradientOperator::Sobel3 && magnitude.norm == GradientNorm::L2 &&
        magnitude.gain == 1) {
        gradientMagnitudeOf<GradientOperator::Sobel3, true>(rows, width, magnitude, out);
        return;
    }
    withOperator(kind,
                 [&](auto constant) { gradientMagnitudeOf<constant(), false>(rows, width, magnitude, out); });
}

} // namespace
} // namespace kernelcam::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kernelcam {

HWY_EXPORT(classicBlur);
HWY_EXPORT(gaussianBlur);
HWY_EXPORT(gradientMagnitude);

void classicBlurRow(const RowWindow& rows, int width, int channels, std::uint8_t* out)
{
    HWY_DYNAMIC_DISPATCH(classicBlur)(rows, width, channels, out);
}

void gaussianBlurRow(const RowWindow& rows, int width, int channels, const SeparableBlur& blur,
                     std::uint8_t* out)
{
    HWY_DYNAMIC_DISPATCH(gaussianBlur)(rows, width, channels, blur, out);
}

void magnitudeRow(const RowWindow& rows, int width, GradientOperator kind, Magnitude magnitude,
                  std::uint8_t* out)
{
    HWY_DYNAMIC_DISPATCH(gradientMagnitude)(rows, width, kind, magnitude, out);
}

} // namespace kernelcam
#endif
