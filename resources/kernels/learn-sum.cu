// block: 256 1
__global__ void sum(const unsigned char* in,
                    unsigned long long* total,
                    int pixels)
{
    __shared__ int part[256];
    int i = threadIdx.x;
    int at = blockIdx.x * 256 + i;
    part[i] = at < pixels ? in[at] : 0;
    __syncthreads();

    for (int half = 128; half > 0; half /= 2) {
        // If i < half, add part[i + half] to part[i].

        __syncthreads();
    }
    if (i == 0)
        atomicAdd(total, (unsigned long long)part[0]);
}
