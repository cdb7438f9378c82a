#include "cpu/cpu_runner.h"
#include "filters/range/range_pass.h"
#include "filters/range/range_rows.h"

namespace kernelcam {

void selectColours(const CpuRunner& /*runner*/, Plane colours, ColourBounds bounds, BitMask mask)
{
    forEachBand(mask.size,
                [&](int top, int bottom) { selectColoursInRows(colours, bounds, mask, top, bottom); });
}

std::unique_ptr<Pass> makeCpuRange()
{
    return std::make_unique<RangePass<CpuRunner>>();
}

} // namespace kernelcam
