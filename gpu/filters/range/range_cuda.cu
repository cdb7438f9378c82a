#include "cuda/cuda_runner.cuh"
#include "filters/ingest/ingest_tile.cuh"
#include "filters/range/range_pass.h"

namespace kernelcam {
namespace {

// Each thread tests 16 pixels, and writes them as half a word.
__global__ void __launch_bounds__(tileThreads)
    selectColoursKernel(const Plane colours, const ColourBounds bounds, const BitMask mask,
                        const TileGrid grid)
{
    __shared__ TileExchange exchange;
    const TileRun run(grid, blockIdx.x);
    const Packed<3> bgr = loadRun<3>(colours, run, mask.size, exchange);
    Word half = 0;
#pragma unroll
    for (int x = 0; x < vectorBytes; ++x)
        half |= Word{bounds.hold(hsvOf(bgr[3 * x], bgr[3 * x + 1], bgr[3 * x + 2]))} << x;

    const Word word = half | __shfl_down_sync(~0U, half, 1) << vectorBytes;
    if (run.lane % 2 == 0 && run.isInside(mask.size))
        mask.at(run.x() / wordBits, run.y()) = word & mask.pixelsOf(run.x() / wordBits);
}

} // namespace

void selectColours(const CudaRunner& runner, Plane colours, ColourBounds bounds, BitMask mask)
{
    const TileGrid grid(mask.size);
    selectColoursKernel<<<grid.count(), tileThreads, 0, runner.stream()>>>(colours, bounds, mask, grid);
    checkLaunch("selecting colours");
}

std::unique_ptr<Pass> makeCudaRange()
{
    return std::make_unique<RangePass<CudaRunner>>();
}

} // namespace kernelcam
