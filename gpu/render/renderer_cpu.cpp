#include "core/filter.h"
#include "cpu/cpu_runner.h"
#include "render/renderer.h"
#include <algorithm>

namespace kernelcam {

namespace {

// The sums of `Bytes` columns stay in registers.
template <int Bytes>
void blendColumns(Plane view, int x, const std::uint16_t* rows, int count, std::uint8_t* out)
{
    std::array<std::uint16_t, Bytes> sums;
    sums.fill(Taps::unit / 2);
    for (int tap = 0; tap < count; ++tap) {
        const std::uint8_t* row = view.row(rows[0] + tap) + x;
        const std::uint16_t weight = rows[1 + tap];
        for (int i = 0; i < Bytes; ++i)
            sums[i] = static_cast<std::uint16_t>(sums[i] + weight * row[i]);
    }
    for (int i = 0; i < Bytes; ++i)
        out[x + i] = static_cast<std::uint8_t>(sums[i] / Taps::unit);
}

void blendDown(Plane view, const std::uint16_t* rows, int count, int first, int end, std::uint8_t* out)
{
    withWidestVectors([=](auto) {
        constexpr int run = 64;
        int x = first;
        for (; x + run <= end; x += run)
            blendColumns<run>(view, x, rows, count, out);
        for (; x < end; ++x)
            blendColumns<1>(view, x, rows, count, out);
    });
}

// `Count` is the number of taps, or 0 if that is known only at run time.
template <bool IsColour, int Count>
void blendAcross(const std::uint8_t* row, const Taps& taps, std::span<std::uint32_t> out)
{
    const int count = Count > 0 ? Count : taps.count;
    const std::uint16_t* columns = taps.entries.data();
    for (std::uint32_t& result : out) {
        std::uint32_t blueAndRed = 0x00800080;
        std::uint32_t green = IsColour ? 0x00008000 : 0x80;
        for (int tap = 0; tap < count; ++tap) {
            if constexpr (IsColour) {
                std::uint32_t pixel = 0;
                std::memcpy(&pixel, row + 3 * (columns[0] + tap), sizeof pixel);
                blueAndRed += columns[1 + tap] * (pixel & 0x00FF00FF);
                green += columns[1 + tap] * (pixel & 0x0000FF00);
            } else {
                green += columns[1 + tap] * row[columns[0] + tap];
            }
        }
        result = opaque | (IsColour ? (blueAndRed & 0xFF00FF00) >> 8 | (green & 0x00FF0000) >> 8
                                    : green / Taps::unit * 0x010101);
        columns += count + 1;
    }
}

// A view at its own width needs no blending, and so this loop can be vectorised.
template <bool IsColour>
void copyAcross(const std::uint8_t* row, const Taps& taps, std::span<std::uint32_t> out)
{
    constexpr std::size_t channels = IsColour ? 3 : 1;
    withWidestVectors([&](auto) {
        const std::uint8_t* __restrict first = row + channels * *taps.of(0);
        std::uint32_t* __restrict pixels = out.data();
        for (std::size_t x = 0, width = out.size(); x < width; ++x) {
            const std::uint8_t* pixel = first + channels * x;
            pixels[x] = opaque | (IsColour ? pixel[0] | pixel[1] << 8 | pixel[2] << 16 : pixel[0] * 0x010101);
        }
    });
}

template <bool IsColour> auto blendAcrossFor(int count, bool keepsWidth)
{
    constexpr std::array unrolled{blendAcross<IsColour, 0>, blendAcross<IsColour, 1>,
                                  blendAcross<IsColour, 2>, blendAcross<IsColour, 3>,
                                  blendAcross<IsColour, 4>, blendAcross<IsColour, 5>,
                                  blendAcross<IsColour, 6>, blendAcross<IsColour, 7>};
    return count == 1 && keepsWidth ? copyAcross<IsColour>
                                    : unrolled[count < std::ssize(unrolled) ? count : 0];
}

} // namespace

void scaleOnCpu(const ImageView& view, const TileTaps& taps, Plane target, Size size)
{
    const int channels = view.layout.format == PixelFormat::Bgr ? 3 : 1;
    const int first = channels * *taps.across.of(0);
    const int end = channels * (*taps.across.of(size.width - 1) + taps.across.count);
    const auto blend =
        (channels == 3 ? blendAcrossFor<true> : blendAcrossFor<false>)(taps.across.count,
                                                                       end - first == channels * size.width);
    forEachBand(size, [&](int top, int bottom) {
        std::array<std::uint8_t, 3 * maxFrameSide + 1> row{}; // A BGR pixel is read as four bytes.
        for (int y = top; y < bottom; ++y) {
            const std::span out(target.rowOf<std::uint32_t>(y), size.width);
            if (y > top && std::equal(taps.down.of(y - 1), taps.down.of(y), taps.down.of(y))) {
                std::copy_n(target.rowOf<std::uint32_t>(y - 1), size.width, out.begin());
            } else {
                blendDown(view.planes[0], taps.down.of(y), taps.down.count, first, end, row.data());
                blend(row.data(), taps.across, out);
            }
        }
    });
}

const PassInfo& renderingPass()
{
    static const PassInfo pass{
        .title = "Scaling",
        .makeCpuPass = []() -> std::unique_ptr<Pass> { return std::make_unique<RenderingPass<CpuRunner>>(); },
        .makeCudaPass = KERNELCAM_CUDA_PASS(makeCudaRendering),
    };
    return pass;
}

Image renderOnCpu(const Rendering& rendering, std::span<const ImageView> views, const ImagePool& pool)
{
    Image image = pool.acquire(rendering.layout());
    const Settings none;
    Renderer<CpuRunner>().render(CpuRunner({.settings = none, .size = {}, .continuity = Continuity::Next}),
                                 {&rendering, image}, views);
    return image;
}

} // namespace kernelcam
