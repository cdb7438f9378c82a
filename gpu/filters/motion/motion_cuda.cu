#include "cuda/cuda_runner.cuh"
#include "filters/motion/motion_pass.h"

namespace kernelcam {

// A block reads its colours and writes its levels in whole vectors, so both may be mapped memory.
// The bus then works while other blocks wait for their models.
template <typename Method>
__global__ void __launch_bounds__(stripWidth)
    classifyKernel(const Size size, const Plane source, const Target levels,
                   const KERNELCAM_GRID_CONSTANT Method method)
{
    __shared__ Strip<Colour, 1> colours;
    __shared__ Strip<std::uint8_t, 1> results;
    const int x = blockIdx.x * stripWidth + threadIdx.x;
    if constexpr (isMixture<Method>) {
        if (x < size.width)
            method.state.template expect<2, 1>(method.state.pixels.of(x, blockIdx.y));
    }
    colours.forEachVector(
        size, [&](uint4& vector, int offset, int y) { vector = loadVector(source.row(y) + offset); });
    __syncthreads();
    float level = 0;
    if (x < size.width) {
        const Colour colour = colours.at(threadIdx.x, 0);
        level =
            method.levelOf(x, blockIdx.y, Channels<float>{1.0F * colour.b, 1.0F * colour.g, 1.0F * colour.r});
    }
    results.at(threadIdx.x, 0) = static_cast<std::uint8_t>(level);
    results.send(levels, size);
}

template <typename Method>
void paintFromColours(const CudaRunner& runner, Size size, Plane source, const Target& levels,
                      const Method& method)
{
    classifyKernel<<<Strip<Colour, 1>::blocksFor(size), stripWidth, 0, runner.stream()>>>(size, source,
                                                                                          levels, method);
    checkLaunch("finding what moves");
}

std::unique_ptr<Pass> makeCudaMotion()
{
    return std::make_unique<MotionPass<CudaRunner>>();
}

} // namespace kernelcam
