// This is the edge chain as a first course in CUDA has it: one kernel for each stage and one thread for each
// pixel, on mapped memory.
#include "yardstick.cuh"

using namespace yardstick;

__constant__ int weights[25];

// Returns this thread's pixel, or -1 if that is within `border` of the edge.
__device__ int ownPixel(int width, int height, int border)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    return x >= border && y >= border && x < width - border && y < height - border ? y * width + x : -1;
}

__global__ void greyKernel(const Byte* bgr, Byte* grey, int width, int height)
{
    if (const int at = ownPixel(width, height, 0); at >= 0)
        grey[at] = greyAt(bgr + 3 * at);
}

__global__ void blurKernel(const Byte* grey, Byte* blurred, int width, int height)
{
    if (const int at = ownPixel(width, height, 2); at >= 0)
        blurred[at] = blurredAt(grey + at, width, weights);
}

__global__ void sobelKernel(const Byte* blurred, Byte* sobel, int width, int height)
{
    if (const int at = ownPixel(width, height, 1); at >= 0)
        sobel[at] = sobelAt(blurred + at, width);
}

int main()
{
    require(cudaMemcpyToSymbol(weights, classic, sizeof classic) == cudaSuccess, "copying the weights");
    for (const auto& size : sizes) {
        const HostPlanes host(size[0], size[1]);
        const dim3 threads(16, 16);
        const dim3 blocks((host.width + 15) / 16, (host.height + 15) / 16);
        report("textbook", host, [&] {
            greyKernel<<<blocks, threads>>>(host.bgr, host.grey, host.width, host.height);
            blurKernel<<<blocks, threads>>>(host.grey, host.blurred, host.width, host.height);
            sobelKernel<<<blocks, threads>>>(host.blurred, host.sobel, host.width, host.height);
        });
    }
}
