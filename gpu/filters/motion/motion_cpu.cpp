#include "cpu/cpu_runner.h"
#include "filters/motion/mixture_rows.h"
#include "filters/motion/motion_pass.h"

namespace kernelcam {

template <PixelMethod Method>
void paintFromColours(const CpuRunner& runner, Size size, Plane source, const Target& levels,
                      const Method& method)
{
    if constexpr (Method::isMixture) {
        forEachBand(size, [&](int top, int bottom) {
            classifyRows(method, {source, levels.work, size.width, top, bottom});
        });
    } else {
        runner.forEachRun<maxFrameSide>(size, [=](int /*run*/, int y) {
            for (int x = 0; x < size.width; ++x) {
                const Colour colour = source.rowOf<Colour>(y)[x];
                const float level =
                    method.levelOf(x, y,
                                   Channels<float>{static_cast<float>(colour.b), static_cast<float>(colour.g),
                                                   static_cast<float>(colour.r)});
                if (levels)
                    levels.work.row(y)[x] = static_cast<std::uint8_t>(level);
            }
        });
    }
}

std::unique_ptr<Pass> makeCpuMotion()
{
    return std::make_unique<MotionPass<CpuRunner>>();
}

} // namespace kernelcam
