#pragma once

#include "cuda/check.h"
#include "cuda/vectors.cuh"

namespace kernelcam {

// Each thread makes four bytes of a row, so each warp writes one whole 128-byte line.
template <int Channels, typename Level>
__global__ void paintKernel(const Target target, const Size size, const KERNELCAM_GRID_CONSTANT Level level)
{
    const int offset = 4 * static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    const int y = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
    if (offset >= size.width * Channels || y >= size.height)
        return;
    unsigned four = 0;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
        const int x = min((offset + i) / Channels, size.width - 1);
        four |= static_cast<unsigned>(level(x, y, (offset + i) % Channels)) << (8 * i);
    }
    store(target, offset, y, four);
}

// Fills a view from `level(x, y, channel)`, which should read device memory only.
template <int Channels, typename Level> void paint(const Job& job, const Target& target, const Level& level)
{
    constexpr int across = 64;
    constexpr int down = 4;
    const dim3 blocks(divideRoundingUp(job.size.width * Channels, 4 * across),
                      divideRoundingUp(job.size.height, down));
    paintKernel<Channels><<<blocks, dim3(across, down), 0, job.stream>>>(target, job.size, level);
    checkLaunch("filtering");
}

} // namespace kernelcam
