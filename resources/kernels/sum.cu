// A reduction: adds up all the grey levels. A warp adds
// its own by shuffles, and makes one atomic of them.

__global__ void sum(const unsigned char* in,
                    unsigned long long* total,
                    int pixels)
{
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    int own = at < pixels ? in[at] : 0;
    for (int step = 16; step > 0; step /= 2)
        own += __shfl_down_sync(0xffffffff, own, step);
    if (threadIdx.x % 32 == 0)
        atomicAdd(total, (unsigned long long)own);
}
