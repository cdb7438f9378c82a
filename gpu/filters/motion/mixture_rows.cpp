#include "filters/motion/mixture_rows.h"

#include "cpu/simd.h"

// Highway compiles this file once for each SIMD target.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/motion/mixture_rows.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace kernelcam::HWY_NAMESPACE {

#include "cpu/floats_inl.h"
#include "filters/motion/mixture_inl.h"
#include "filters/motion/mog2_inl.h"
#include "filters/motion/mog_inl.h"

namespace {

// A vector of pixels goes through the method together. Rows are padded, so the last one is whole too.
template <typename Update> HWY_INLINE void classifyWith(const Update update, const MixtureBand band)
{
    constexpr int block = PixelIndex::block;
    const hn::CappedTag<std::uint8_t, block> bytes;
    const PixelIndex pixels = update.state.pixels;
    for (int y = band.top; y < band.bottom; ++y) {
        for (int left = 0; left < band.width; left += block) {
            std::array<std::array<std::uint8_t, block>, 3> channels;
            for (int i = 0; i < block; i += static_cast<int>(hn::Lanes(bytes))) {
                hn::Vec<decltype(bytes)> blue, green, red; // NOLINT(readability-isolate-declaration)
                hn::LoadInterleaved3(bytes, band.source.row(y) + 3 * (left + i), blue, green, red);
                hn::StoreU(blue, bytes, &channels[0][i]);
                hn::StoreU(green, bytes, &channels[1][i]);
                hn::StoreU(red, bytes, &channels[2][i]);
            }
            for (int i = 0; i < block && left + i < band.width; i += floatLanes) {
                if (i % 16 == 0) // This prefetches once for each cache line.
                    update.state.template prefetchModes<3, 1>(
                        lesser(pixels.of(left + i, y) + 4 * block, pixels.count - 1));
                const Floats levels = update.levelOf(
                    left + i, y,
                    {loadFloats(&channels[0][i]), loadFloats(&channels[1][i]), loadFloats(&channels[2][i])});
                if (band.levels)
                    storeFloats(levels, band.levels.row(y) + left + i);
            }
        }
    }
}

KERNELCAM_FLATTEN void classifyByMog(const Mog& method, const MixtureBand& band)
{
    classifyWith(updateOf(method), band);
}

KERNELCAM_FLATTEN void classifyByMog2(const Mog2& method, const MixtureBand& band)
{
    classifyWith(updateOf(method), band);
}

} // namespace
} // namespace kernelcam::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kernelcam {

HWY_EXPORT(classifyByMog);
HWY_EXPORT(classifyByMog2);

void classifyRows(const Mog& method, const MixtureBand& band)
{
    HWY_DYNAMIC_DISPATCH(classifyByMog)(method, band);
}

void classifyRows(const Mog2& method, const MixtureBand& band)
{
    HWY_DYNAMIC_DISPATCH(classifyByMog2)(method, band);
}

} // namespace kernelcam
#endif
