#include "cuda/cuda_runner.cuh"
#include "cuda/floats.cuh"
#include "cuda/graph.h"
#include "filters/person/person_pass.h"

namespace kernelcam::scalar {
#include "filters/person/layers_inl.h"
} // namespace kernelcam::scalar

namespace kernelcam {
namespace {

// Events between the layers would take longer than the layers do, so each reads the card's clock by itself.
__device__ void noteTime(std::uint64_t* time)
{
    if (blockIdx.x == 0 && threadIdx.x == 0)
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(*time));
}

__global__ void endOfLayersKernel(std::uint64_t* time)
{
    noteTime(time);
}

constexpr int layerThreads = 128;

// Neighbouring threads make neighbouring channels, so they read the weights together and share each input.
template <LayerKind Kind, int Pixels, int Side, int Batch, int Slices>
__global__ void __launch_bounds__(layerThreads) layerKernel(const KERNELCAM_GRID_CONSTANT LayerCall call)
{
    noteTime(call.startedAt);
    constexpr int perWarp = 32 / Slices;
    const LayerShape& out = call.layer.out;
    const int runs = divideRoundingUp(out.width, Pixels);
    const int thread = blockIdx.x * layerThreads + threadIdx.x;
    const int output = thread / 32 * perWarp + thread % perWarp;
    if (const int run = output / out.pitch; run < runs * out.height)
        scalar::LayerBlock<Pixels, 1, Side, Batch, Slices>(call, {run % runs * Pixels, run / runs},
                                                           output % out.pitch, thread % 32 / perWarp)
            .template compute<Kind>();
}

constexpr int meanThreads = 1024;

// A block adds up four channels, in an order that is the same every time.
__global__ void __launch_bounds__(meanThreads) meanKernel(const KERNELCAM_GRID_CONSTANT LayerCall call)
{
    noteTime(call.startedAt);
    __shared__ float ofWarps[4][meanThreads / 32];
    const LayerShape& in = call.layer.in;
    const auto acrossWarp = [](float sum) {
#pragma unroll
        for (int step = 16; step > 0; step /= 2)
            sum += __shfl_xor_sync(~0U, sum, step);
        return sum;
    };
    float sums[4] = {};
#pragma unroll 9
    for (int pixel = threadIdx.x; pixel < in.width * in.height; pixel += meanThreads) {
        const float4 four = *reinterpret_cast<const float4*>(call.in + pixel * in.pitch + 4 * blockIdx.x);
        sums[0] += four.x, sums[1] += four.y, sums[2] += four.z, sums[3] += four.w;
    }
#pragma unroll
    for (int channel = 0; channel < 4; ++channel) {
        if (const float sum = acrossWarp(sums[channel]); threadIdx.x % 32 == 0)
            ofWarps[channel][threadIdx.x / 32] = sum;
    }
    __syncthreads();
    if (const int channel = threadIdx.x / 32; channel < 4) {
        if (const float sum = acrossWarp(ofWarps[channel][threadIdx.x % 32]); threadIdx.x % 32 == 0)
            call.out[4 * blockIdx.x + channel] = sum / static_cast<float>(in.width * in.height);
    }
}

template <LayerKind Kind, int Pixels = 1, int Side = 0, int Batch = 1, int Slices = 1>
void launchLayer(const LayerCall& call, cudaStream_t stream)
{
    const LayerShape& out = call.layer.out;
    const int threads = divideRoundingUp(out.width, Pixels) * out.height * out.pitch * Slices;
    layerKernel<Kind, Pixels, Side, Batch, Slices>
        <<<divideRoundingUp(threads, layerThreads), layerThreads, 0, stream>>>(call);
}

void launchConvolution(const LayerCall& call, cudaStream_t stream)
{
    constexpr LayerKind kind = LayerKind::Convolution;
    const int inputs = call.layer.in.channels;
    if (call.layer.side == 3 && inputs <= 3)
        launchLayer<kind, 1, 3, 3>(call, stream);
    else if (call.layer.side > 1 || inputs > 128)
        launchLayer<kind>(call, stream);
    else if (inputs <= 16)
        launchLayer<kind, 1, 1, 16>(call, stream);
    else if (inputs <= 32)
        launchLayer<kind, 1, 1, 16, 2>(call, stream);
    else
        launchLayer<kind, 1, 1, 16, 8>(call, stream);
}

void launchDepthwise(const LayerCall& call, cudaStream_t stream)
{
    constexpr LayerKind kind = LayerKind::Depthwise;
    if (call.layer.side == 3)
        launchLayer<kind, 1, 3>(call, stream);
    else if (call.layer.side == 5)
        launchLayer<kind, 1, 5>(call, stream);
    else
        launchLayer<kind>(call, stream);
}

// The layers are so small that launching them one by one would take most of the time.
class CudaLayers {
public:
    void run(const CudaRunner& runner, std::span<const LayerCall> calls)
    {
        const cudaStream_t stream = runner.stream();
        if (!graph_) {
            graph_.record(stream, [&] {
                for (const LayerCall& call : calls)
                    launch(call, stream);
                endOfLayersKernel<<<1, 1, 0, stream>>>(calls.back().startedAt + 1);
                checkLaunch("running the network");
            });
        }
        graph_.launch(stream);
    }

private:
    static void launch(const LayerCall& call, cudaStream_t stream)
    {
        switch (call.layer.kind) {
        case LayerKind::Convolution: launchConvolution(call, stream); break;
        case LayerKind::Depthwise: launchDepthwise(call, stream); break;
        case LayerKind::Enlargement: launchLayer<LayerKind::Enlargement>(call, stream); break;
        case LayerKind::Mean: meanKernel<<<call.layer.out.pitch / 4, meanThreads, 0, stream>>>(call); break;
        default: launchLayer<LayerKind::Copy>(call, stream);
        }
    }

    Graph graph_;
};

} // namespace

std::unique_ptr<Pass> makeCudaPerson()
{
    return std::make_unique<PersonPass<CudaRunner, CudaLayers>>();
}

} // namespace kernelcam
