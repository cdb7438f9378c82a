// Spreads the grey levels evenly, in three launches.
// buffer: histogram uint 256
// buffer: table uchar 256
// launch: count(input, histogram)
// launch: scan(histogram, table) grid 1 1 block 256 1
// launch: apply(input, table, output)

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

// Each round adds the sum from twice as far back.
__global__ void scan(const unsigned* histogram,
                     unsigned char* table)
{
    __shared__ unsigned sums[256];
    int i = threadIdx.x;
    sums[i] = histogram[i];
    for (int back = 1; back < 256; back *= 2) {
        __syncthreads();
        unsigned more = i >= back ? sums[i - back] : 0;
        __syncthreads();
        sums[i] += more;
    }
    __syncthreads();
    table[i] = 255ull * sums[i] / max(sums[255], 1u);
}

__global__ void apply(const unsigned char* in,
                      const unsigned char* table,
                      unsigned char* out, int pixels)
{
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at < pixels)
        out[at] = table[in[at]];
}
