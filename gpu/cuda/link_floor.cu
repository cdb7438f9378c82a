#include "cuda/check.h"
#include "cuda/device.h"
#include "cuda/mapping.h"
#include "cuda/timed_stream.h"

namespace kernelcam {
namespace {

__global__ void copyKernel(const uint4* __restrict__ from, uint4* __restrict__ to, int count)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        to[i] = from[i];
}

} // namespace

double timeMappedCopy(const GpuInfo& gpu, const Image& from, const Image& to, std::size_t bytes, int blocks)
{
    checkCuda(cudaSetDevice(gpu.index), "starting");
    const auto* in = reinterpret_cast<const uint4*>(mapToDevice(from).planes[0].data);
    auto* out = reinterpret_cast<uint4*>(mapToDevice(to).planes[0].data);
    const int vectors = static_cast<int>(divideRoundingUp(bytes, sizeof(uint4)));

    // A new stream's first launch is slower, so the second is the one that counts.
    TimedStream stream;
    double ms = 0;
    for (int launch = 0; launch < 2; ++launch) {
        stream.startTiming();
        copyKernel<<<blocks, 256, 0, stream.get()>>>(in, out, vectors);
        checkLaunch("copying");
        stream.endStep("Copy");
        ms = stream.finish().passes.front().ms;
    }
    return ms;
}

} // namespace kernelcam
