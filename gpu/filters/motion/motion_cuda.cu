#include "cuda/cuda_runner.cuh"
#include "cuda/floats.cuh"
#include "filters/motion/motion_pass.h"

namespace kernelcam::scalar {
#include "filters/motion/mixture_inl.h"
#include "filters/motion/mog2_inl.h"
#include "filters/motion/mog_inl.h"
} // namespace kernelcam::scalar

namespace kernelcam {

template <typename Method> __device__ std::uint8_t classify(const Method& method, int x, int y, Colour colour)
{
    const Channels<float> channels{1.0F * colour.b, 1.0F * colour.g, 1.0F * colour.r};
    if constexpr (Method::isMixture)
        return static_cast<std::uint8_t>(scalar::updateOf(method).levelOf(x, y, channels));
    else
        return static_cast<std::uint8_t>(method.levelOf(x, y, channels));
}

// A block reads its colours and writes its levels in whole vectors, so both may be mapped memory.
// The bus then works while other blocks wait for their models.
template <typename Method>
__global__ void __launch_bounds__(stripWidth)
    classifyStripKernel(const Size size, const Plane source, const Target levels,
                        const KERNELCAM_GRID_CONSTANT Method method)
{
    __shared__ Strip<Colour, 1> colours;
    __shared__ Strip<std::uint8_t, 1> results;
    const int x = blockIdx.x * stripWidth + threadIdx.x;
    colours.forEachVector(
        size, [&](uint4& vector, int offset, int y) { vector = loadVector(source.row(y) + offset); });
    __syncthreads();
    results.at(threadIdx.x, 0) =
        x < size.width ? classify(method, x, blockIdx.y, colours.at(threadIdx.x, 0)) : 0;
    results.send(levels, size);
}

// On device memory no warp need wait for a slower one.
template <typename Method> struct ClassifyPixel {
    Plane source;
    Target levels;
    Method method;

    __device__ void operator()(int x, int y) const
    {
        if constexpr (Method::isMixture)
            method.state.template prefetchModes<2, 1>(method.state.pixels.of(x, y));
        store(levels, x, y, classify(method, x, y, source.rowOf<Colour>(y)[x]));
    }
};

template <PixelMethod Method>
void paintFromColours(const CudaRunner& runner, Size size, Plane source, const Target& levels,
                      const Method& method)
{
    if (!runner.crossesBus()) {
        runner.forEach(size, ClassifyPixel<Method>{source, levels, method});
        return;
    }
    classifyStripKernel<<<Strip<Colour, 1>::blocksFor(size), stripWidth, 0, runner.stream()>>>(
        size, source, levels, method);
    checkLaunch("finding what moves");
}

std::unique_ptr<Pass> makeCudaMotion()
{
    return std::make_unique<MotionPass<CudaRunner>>();
}

} // namespace kernelcam
