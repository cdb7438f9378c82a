// Counts the pixels of each grey level. A block counts
// in shared memory first, where atomics are cheap.

__global__ void count(const unsigned char* in,
                      unsigned* histogram, int pixels)
{
    __shared__ unsigned own[256];
    for (int i = threadIdx.x; i < 256; i += blockDim.x)
        own[i] = 0;
    __syncthreads();

    int at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at < pixels)
        atomicAdd(&own[in[at]], 1);
    __syncthreads();

    for (int i = threadIdx.x; i < 256; i += blockDim.x)
        atomicAdd(&histogram[i], own[i]);
}
