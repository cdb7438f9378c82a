#include "filters/ingest/ingest_rows.h"

#include "core/colour.h"

// Highway compiles this file once for each SIMD target.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/ingest/ingest_rows.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace kernelcam::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Bytes = hn::CappedTag<std::uint8_t, 64>;
using Rows = std::array<const std::uint8_t*, 3>;

#if HWY_TARGET != HWY_SCALAR
using Shorts = hn::Repartition<std::uint16_t, Bytes>;
using Ints = hn::Repartition<std::int32_t, Bytes>;
using ByteVector = hn::Vec<Bytes>;
using ShortVector = hn::Vec<Shorts>;
using IntVector = hn::Vec<Ints>;

using GreyWeights = std::array<std::uint16_t, 3>;

// The weights are hidden from the compiler, which would turn each multiplication into several shifts and
// additions.
GreyWeights opaqueGreyWeights()
{
    static const volatile std::uint16_t none = 0;
    const auto opaque = [](int weight) { return static_cast<std::uint16_t>(weight + none); };
    return {opaque(greyWeightB), opaque(greyWeightG), opaque(greyWeightR)};
}

// This is greyOf() in 16 bits. The weights' high and low bytes are summed separately, and neither sum
// overflows.
HWY_INLINE ShortVector greyOfShorts(ShortVector b, ShortVector g, ShortVector r, GreyWeights weights)
{
    const Shorts d;
    const auto high =
        b * hn::Set(d, weights[0] >> 8) + g * hn::Set(d, weights[1] >> 8) + r * hn::Set(d, weights[2] >> 8);
    const auto low = b * hn::Set(d, weights[0] & 255) + g * hn::Set(d, weights[1] & 255) +
                     r * hn::Set(d, weights[2] & 255);
    return hn::ShiftRight<7>(high + hn::ShiftRight<8>(low) + hn::Set(d, 64));
}

HWY_INLINE ShortVector evenBytes(ByteVector bytes)
{
    return hn::And(hn::BitCast(Shorts(), bytes), hn::Set(Shorts(), 255));
}

HWY_INLINE ShortVector oddBytes(ByteVector bytes)
{
    return hn::ShiftRight<8>(hn::BitCast(Shorts(), bytes));
}

HWY_INLINE ByteVector greyOfBytes(ByteVector b, ByteVector g, ByteVector r, GreyWeights weights)
{
    const auto even = greyOfShorts(evenBytes(b), evenBytes(g), evenBytes(r), weights);
    const auto odd = greyOfShorts(oddBytes(b), oddBytes(g), oddBytes(r), weights);
    return hn::BitCast(Bytes(), hn::Or(even, hn::ShiftLeft<8>(odd)));
}

template <int Index> HWY_INLINE IntVector byteOfInts(ByteVector bytes)
{
    return hn::And(hn::ShiftRight<8 * Index>(hn::BitCast(Ints(), bytes)), hn::Set(Ints(), 255));
}

template <int Index> HWY_INLINE IntVector lightOf(ByteVector luma, const YuvMatrix& matrix)
{
    const Ints d;
    const auto aboveBlack = hn::SaturatedSub(luma, hn::Set(Bytes(), static_cast<std::uint8_t>(matrix.black)));
    return byteOfInts<Index>(aboveBlack) * hn::Set(d, matrix.luma) + hn::Set(d, 1 << (YuvMatrix::shift - 1));
}

template <int Index> HWY_INLINE IntVector channelByte(IntVector sum)
{
    const auto level = hn::ShiftRight<YuvMatrix::shift>(sum);
    return hn::ShiftLeft<8 * Index>(hn::Min(hn::Max(level, hn::Zero(Ints())), hn::Set(Ints(), 255)));
}

// This is YuvMatrix::toBgr() for the pair of pixels at bytes First and First + 1 of each 32-bit lane, so that
// nothing moves between lanes. `chroma` holds U under the first pixel and V under the second.
template <int First>
HWY_INLINE void convertPair(ByteVector luma, ByteVector chroma, const YuvMatrix& matrix, ByteVector& b,
                            ByteVector& g, ByteVector& r)
{
    const Ints d;
    const auto u = byteOfInts<First>(chroma) - hn::Set(d, 128);
    const auto v = byteOfInts<First + 1>(chroma) - hn::Set(d, 128);
    const auto left = lightOf<First>(luma, matrix);
    const auto right = lightOf<First + 1>(luma, matrix);
    const auto merge = [&](ByteVector& channel, IntVector colour) HWY_ATTR {
        const auto pair = hn::Or(channelByte<First>(left + colour), channelByte<First + 1>(right + colour));
        channel = hn::Or(channel, hn::BitCast(Bytes(), pair));
    };
    merge(b, u * hn::Set(d, matrix.blueFromU));
    merge(g, u * hn::Set(d, -matrix.greenFromU) - v * hn::Set(d, matrix.greenFromV));
    merge(r, v * hn::Set(d, matrix.redFromV));
}

template <PixelFormat Format>
HWY_INLINE void loadYuv(const Rows& rows, int x, ByteVector& luma, ByteVector& chroma)
{
    const Bytes d;
    if constexpr (Format == PixelFormat::Yuyv) {
        hn::LoadInterleaved2(d, rows[0] + 2 * x, luma, chroma);
    } else if constexpr (Format == PixelFormat::Nv12) {
        luma = hn::LoadU(d, rows[0] + x);
        chroma = hn::LoadU(d, rows[1] + x);
    } else {
        const hn::Half<Bytes> half;
        const auto u = hn::PromoteTo(Shorts(), hn::LoadU(half, rows[1] + x / 2));
        const auto v = hn::PromoteTo(Shorts(), hn::LoadU(half, rows[2] + x / 2));
        luma = hn::LoadU(d, rows[0] + x);
        chroma = hn::BitCast(d, hn::Or(u, hn::ShiftLeft<8>(v)));
    }
}

// This is greyOf() without separating the channels. Each 32-bit lane takes one pixel, as two pairs of 16
// bits. That is faster only with AVX-512. Returns how many pixels it converted.
int greyOfBgrVectors(const std::uint8_t* bgr, int width, std::uint8_t* grey)
{
    const Ints d;
    const hn::Repartition<std::int16_t, Ints> pairs;
    const hn::Rebind<std::uint8_t, Ints> levels;
    const int lanes = static_cast<int>(hn::Lanes(d));

    // Bytes move only within blocks of 16, so each block is first given the three words of its four pixels.
    const auto lane = hn::Iota(d, 0);
    const auto words = hn::IndicesFromVec(d, lane - hn::ShiftRight<2>(lane));
    const auto pixel = hn::And(lane, hn::Set(d, 3)) * hn::Set(d, 0x00030003);
    const auto blueAndGreen = pixel + hn::Set(d, static_cast<int>(0x80018000)); // 0x80 gives a zero.
    const auto red = pixel + hn::Set(d, static_cast<int>(0x80808002));
    const auto blueAndGreenWeights = hn::BitCast(pairs, hn::Set(d, greyWeightG << 16 | greyWeightB));
    const auto redWeight = hn::BitCast(pairs, hn::Set(d, greyWeightR));

    int x = 0;
    for (; 3 * x + 4 * lanes <= 3 * width; x += lanes) {
        const auto blocks = hn::TableLookupLanes(hn::BitCast(d, hn::LoadU(Bytes(), bgr + 3 * x)), words);
        const auto picked = [&](IntVector bytes) HWY_ATTR {
            return hn::BitCast(pairs, hn::TableLookupBytesOr0(blocks, bytes));
        };
        auto high = hn::Zero(d);
        auto low =
            hn::ReorderWidenMulAccumulate(d, picked(blueAndGreen), blueAndGreenWeights, hn::Zero(d), high);
        low = hn::ReorderWidenMulAccumulate(d, picked(red), redWeight, low, high);
        const auto sum = hn::RearrangeToOddPlusEven(low, high) + hn::Set(d, 1 << 14);
        hn::StoreU(hn::DemoteTo(levels, hn::ShiftRight<15>(sum)), levels, grey + x);
    }
    return x;
}

// Returns how many pixels it converted.
template <PixelFormat Format>
int ingestVectors(const Rows rows, int width, const YuvMatrix matrix, std::uint8_t* bgr, std::uint8_t* grey)
{
    const Bytes d;
    const int lanes = static_cast<int>(hn::Lanes(d));
    const GreyWeights weights = opaqueGreyWeights();
    int x = 0;
    for (; x + lanes <= width; x += lanes) {
        auto b = hn::Zero(d);
        auto g = b;
        auto r = b;
        if constexpr (Format == PixelFormat::Grey) {
            b = g = r = hn::LoadU(d, rows[0] + x);
        } else if constexpr (Format == PixelFormat::Bgr) {
            hn::LoadInterleaved3(d, rows[0] + 3 * x, b, g, r);
        } else {
            auto luma = b;
            auto chroma = b;
            loadYuv<Format>(rows, x, luma, chroma);
            convertPair<0>(luma, chroma, matrix, b, g, r);
            convertPair<2>(luma, chroma, matrix, b, g, r);
        }
        hn::StoreU(Format == PixelFormat::Grey ? g : greyOfBytes(b, g, r, weights), d, grey + x);
        if (bgr != nullptr)
            hn::StoreInterleaved3(b, g, r, d, bgr + 3 * x);
    }
    return x;
}
#endif

template <PixelFormat Format>
void ingestRowOf(const ImageView& frame, int y, std::uint8_t* bgr, std::uint8_t* grey)
{
    const Rows rows{frame.planes[0].row(y), frame.planes[1].row(y / 2), frame.planes[2].row(y / 2)};
    const YuvMatrix matrix = YuvMatrix::of(frame.layout);
    int x = 0;
#if HWY_TARGET != HWY_SCALAR
    if (HWY_TARGET <= HWY_AVX3 && Format == PixelFormat::Bgr && bgr == nullptr)
        x = greyOfBgrVectors(rows[0], frame.layout.width, grey);
    else
        x = ingestVectors<Format>(rows, frame.layout.width, matrix, bgr, grey);
#endif
    for (; x < frame.layout.width; ++x) {
        const auto [b, g, r] = pixelAt<Format>(rows[0], rows[1], rows[2], x, matrix);
        const Bgr pixel{clampToByte(b), clampToByte(g), clampToByte(r)};
        grey[x] = static_cast<std::uint8_t>(greyOf(pixel));
        if (bgr != nullptr) {
            bgr[3 * x] = static_cast<std::uint8_t>(pixel.b);
            bgr[3 * x + 1] = static_cast<std::uint8_t>(pixel.g);
            bgr[3 * x + 2] = static_cast<std::uint8_t>(pixel.r);
        }
    }
}

void ingestAnyRow(const ImageView& frame, int y, std::uint8_t* bgr, std::uint8_t* grey)
{
    withFormat(frame.layout.format, [&](auto format) { ingestRowOf<format()>(frame, y, bgr, grey); });
}

} // namespace
} // namespace kernelcam::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kernelcam {

HWY_EXPORT(ingestAnyRow);

void ingestRow(const ImageView& frame, int y, std::uint8_t* bgr, std::uint8_t* grey)
{
    HWY_DYNAMIC_DISPATCH(ingestAnyRow)(frame, y, bgr, grey);
}

} // namespace kernelcam
#endif
