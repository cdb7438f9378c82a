#include "filters/range/range_rows.h"

// Highway compiles this file once for each SIMD target.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/range/range_rows.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace kernelcam::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Rows have room for a multiple of this many pixels.
constexpr int runLength = 64;

// Holds the parts of hsvOf() that fit in bytes. The hue is at `plus - minus + sector * chroma` sixths of
// `chroma`.
struct Parts {
    alignas(64) std::array<std::uint8_t, runLength> value, chroma, plus, minus, sector;
};

template <typename Tag, typename Mask> std::uint64_t bitsOf(Tag d, Mask mask)
{
    std::uint64_t bits = 0;
    hn::StoreMaskBits(d, mask, reinterpret_cast<std::uint8_t*>(&bits));
    return bits;
}

// These bounds can be tested in bytes, and are wider than the true ones. They save the division for most
// pixels.
struct RoughBounds {
    // This is 255 for each sixth of the hue circle that overlaps the bounds.
    std::array<std::uint8_t, 6> sixths{};
    int shift; // The chroma is at least the value shifted right by this, less 1.

    explicit RoughBounds(const ColourBounds& bounds)
        : shift(
              std::min(7, 9 - static_cast<int>(std::bit_width(static_cast<unsigned>(bounds.low.saturation)))))
    {
        for (int hue = 0; hue < hueCount; ++hue) {
            if (bounds.holdsHue(hue))
                sixths[hue / 30] = sixths[(hue + hueCount - 1) % hueCount / 30] = 255;
        }
    }
};

// Returns the pixels whose value is within its bounds, and which pass the rough ones.
HWY_INLINE std::uint64_t splitRun(const std::uint8_t* bgr, const ColourBounds& bounds,
                                  const RoughBounds& rough, Parts& parts)
{
    const hn::CappedTag<std::uint8_t, runLength> d;
    const auto byte = [&](int number) HWY_ATTR { return hn::Set(d, static_cast<std::uint8_t>(number)); };
    std::uint64_t bits = 0;
    for (std::size_t x = 0; x < runLength; x += hn::Lanes(d)) {
        auto b = hn::Zero(d);
        auto g = b;
        auto r = b;
        hn::LoadInterleaved3(d, bgr + 3 * x, b, g, r);
        const auto value = hn::Max(b, hn::Max(g, r));
        const auto choose = [&](auto ifRed, auto ifGreen, auto ifBlue) HWY_ATTR {
            return hn::IfThenElse(value == r, ifRed, hn::IfThenElse(value == g, ifGreen, ifBlue));
        };
        const auto chroma = value - hn::Min(b, hn::Min(g, r));
        const auto plus = choose(g, b, r);
        const auto minus = choose(b, r, g);
        hn::Store(value, d, &parts.value[x]);
        hn::Store(chroma, d, &parts.chroma[x]);
        hn::Store(plus, d, &parts.plus[x]);
        hn::Store(minus, d, &parts.minus[x]);
        hn::Store(choose(byte(0), byte(2), byte(4)), d, &parts.sector[x]);

        const auto sixth = [&](int index) HWY_ATTR { return byte(rough.sixths[index]); };
        const auto hasHue = hn::IfThenElse(hn::Max(plus, minus) == plus, choose(sixth(0), sixth(2), sixth(4)),
                                           choose(sixth(5), sixth(1), sixth(3)));
        const auto enough = hn::SaturatedAdd(chroma, byte(1));
        const auto isVivid = hn::Max(enough, hn::ShiftRightSame(value, rough.shift)) == enough;
        const auto isBright =
            value == hn::Min(hn::Max(value, byte(bounds.low.value)), byte(bounds.high.value));
        bits |= bitsOf(d, hn::And(hn::And(isVivid, isBright), hn::MaskFromVec(hasHue))) << x;
    }
    return bits;
}

// Does the rest of hsvOf(), in units of 2^-12. Every product is a whole number that a float holds exactly.
// One division serves for both reciprocals, since its error is too small to change how either is rounded.
HWY_INLINE std::uint64_t testRun(const Parts& parts, const ColourBounds& bounds, std::uint64_t candidates)
{
    const hn::CappedTag<float, 16> d;
    const hn::RebindToSigned<decltype(d)> ints;
    const auto units = [&](int number) HWY_ATTR { return hn::Set(d, static_cast<float>(number) * 4096); };
    const int hues = bounds.high.hue - bounds.low.hue + 1 + (bounds.high.hue < bounds.low.hue ? hueCount : 0);
    std::uint64_t bits = 0;
    for (std::size_t x = 0; x < runLength; x += hn::Lanes(d)) {
        if ((candidates >> x & ((1U << hn::Lanes(d)) - 1)) == 0)
            continue;
        const auto load = [&](const auto& bytes) HWY_ATTR {
            return hn::ConvertTo(
                d, hn::PromoteTo(ints, hn::Load(hn::Rebind<std::uint8_t, decltype(d)>(), &bytes[x])));
        };
        const auto chroma = load(parts.chroma);
        const auto valueDivisor = hn::Max(load(parts.value), hn::Set(d, 1));
        const auto chromaDivisor = hn::Max(chroma, hn::Set(d, 1));
        const auto inverse = hn::Set(d, 1) / (valueDivisor * chromaDivisor);
        const auto saturation =
            hn::MulAdd(chroma, hn::Round(units(255) * chromaDivisor * inverse), hn::Set(d, 2048));
        const auto sixths = hn::MulAdd(load(parts.sector), chroma, load(parts.plus) - load(parts.minus));
        const auto wrapped = [&](auto hue) HWY_ATTR {
            return hue + hn::IfThenElseZero(hue < hn::Zero(d), units(hueCount));
        };
        const auto hue = wrapped(
            hn::MulAdd(sixths, hn::Round(units(hueCount / 6) * valueDivisor * inverse), hn::Set(d, 2048)));
        const auto isVivid = hn::And(saturation >= units(bounds.low.saturation),
                                     saturation < units(bounds.high.saturation + 1));
        bits |= bitsOf(d, hn::And(isVivid, wrapped(hue - units(bounds.low.hue)) < units(hues))) << x;
    }
    return bits & candidates;
}

void selectRows(const Plane colours, const ColourBounds bounds, const BitMask mask, int top, int bottom)
{
    const RoughBounds rough(bounds);
    const int columns = mask.columns();
    Parts parts;
    for (int y = top; y < bottom; ++y) {
        Word* words = &mask.at(0, y);
        for (int column = 0; column < columns; column += 2) {
            const std::uint8_t* bgr = colours.row(y) + 3 * wordBits * column;
            for (int line = 0; line < 3; ++line)
                prefetch(bgr + 4096 + 64 * line);
            std::uint64_t bits = splitRun(bgr, bounds, rough, parts);
            if (bits != 0)
                bits = testRun(parts, bounds, bits);
            words[column] = static_cast<Word>(bits);
            if (column + 1 < columns)
                words[column + 1] = static_cast<Word>(bits >> wordBits);
        }
        words[columns - 1] &= mask.pixelsOf(columns - 1);
    }
}

} // namespace
} // namespace kernelcam::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kernelcam {

HWY_EXPORT(selectRows);

void selectColoursInRows(Plane colours, const ColourBounds& bounds, BitMask mask, int top, int bottom)
{
    HWY_DYNAMIC_DISPATCH(selectRows)(colours, bounds, mask, top, bottom);
}

} // namespace kernelcam
#endif
