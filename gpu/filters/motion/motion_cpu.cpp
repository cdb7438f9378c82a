#include "cpu/cpu_runner.h"
#include "filters/motion/motion_pass.h"

namespace kernelcam {

// A vector of pixels goes through the method together. Rows are padded, so the last one is whole too.
template <typename F, typename Method>
void paintRow(const Method& method, int y, int width, const Colour* __restrict source,
              std::uint8_t* __restrict out)
{
    constexpr int block = PixelIndex::block;
    for (int left = 0; left < width; left += block) {
        alignas(32) std::array<std::array<float, block>, 3> colours;
        alignas(32) std::array<float, block> levels{};
        for (int i = 0; i < block; ++i) {
            colours[0][i] = source[left + i].b;
            colours[1][i] = source[left + i].g;
            colours[2][i] = source[left + i].r;
        }
        for (int i = 0; i < block && left + i < width; i += widthOf<F>) {
            if constexpr (Method::isMixture) {
                const PixelIndex pixels = method.state.pixels;
                method.state.template prefetchModes<mostGaussians, 2>(
                    std::min(pixels.of(left + i, y) + 2 * block, pixels.count - 1));
            }
            const Channels<F> colour{loadWide<F>(&colours[0][i]), loadWide<F>(&colours[1][i]),
                                     loadWide<F>(&colours[2][i])};
            storeWide(method.levelOf(left + i, y, colour), &levels[i]);
        }
        for (int i = 0; out != nullptr && i < block; ++i)
            out[left + i] = static_cast<std::uint8_t>(levels[i]);
    }
}

template <PixelMethod Method>
void paintFromColours(const CpuRunner& runner, Size size, Plane source, const Target& levels,
                      const Method& method)
{
    runner.forEachWideBand(size, [&](int top, int bottom, auto width) {
        using F = std::conditional_t<Method::isMixture, Floats<width()>, float>;
        const Method local = method;
        for (int y = top; y < bottom; ++y)
            paintRow<F>(local, y, size.width, source.rowOf<Colour>(y), levels ? levels.work.row(y) : nullptr);
    });
}

std::unique_ptr<Pass> makeCpuMotion()
{
    return std::make_unique<MotionPass<CpuRunner>>();
}

} // namespace kernelcam
