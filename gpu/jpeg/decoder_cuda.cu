#include "cuda/cuda_runner.cuh"
#include "jpeg/decoder_steps.h"

namespace kernelcam {

namespace {

// Each of a thread's symbols waits for the one before, so small blocks that spread over all the processors
// are the quickest.
constexpr int chunksInBlock = 128;

// A block repeats until its own chunks agree. It never waits for another block, so its first chunk may be
// left for the next launch to put right.
__global__ void __launch_bounds__(chunksInBlock)
    settleKernel(const KERNELCAM_GRID_CONSTANT EntropyDecoder entropy)
{
    const int index = blockIdx.x * chunksInBlock + threadIdx.x;
    const bool exists = index < entropy.chunkCount;
    const Chunk chunk = entropy.chunkAt(exists ? index : 0);
    for (bool anyHasChanged = true; anyHasChanged;) {
        const unsigned entry = entropy.entryOf(chunk);
        __syncthreads();
        anyHasChanged = __syncthreads_or(exists && entropy.settle(chunk, entry)) != 0;
    }
}

__global__ void __launch_bounds__(chunksInBlock)
    writeKernel(const KERNELCAM_GRID_CONSTANT EntropyDecoder entropy)
{
    if (const int index = blockIdx.x * chunksInBlock + threadIdx.x; index < entropy.chunkCount)
        entropy.write(index);
}

struct CudaChunks {
    static void settle(const CudaRunner& runner, const EntropyDecoder& entropy)
    {
        settleKernel<<<divideRoundingUp(entropy.chunkCount, chunksInBlock), chunksInBlock, 0,
                       runner.stream()>>>(entropy);
        checkLaunch("decoding a JPEG");
    }

    static void write(const CudaRunner& runner, const EntropyDecoder& entropy)
    {
        writeKernel<<<divideRoundingUp(entropy.chunkCount, chunksInBlock), chunksInBlock, 0,
                      runner.stream()>>>(entropy);
        checkLaunch("decoding a JPEG");
    }
};

} // namespace

std::unique_ptr<BaselineDecoder> makeCudaJpegDecoder()
{
    return std::make_unique<DecoderOn<CudaRunner, CudaChunks>>();
}

} // namespace kernelcam
