// Box blur 3, separable: 5 + 5 sums in place of 25.
// The block first adds along the rows of its tile, and
// each thread then adds five of those sums.
// block: 32 8

// Beyond an edge the picture is mirrored: 2 1 | 0 1 2
__device__ int mirror(int at, int length)
{
    at = abs(at);
    at = abs(min(at, 2 * length - 2 - at));
    return min(at, length - 1);
}

__global__ void blur(const unsigned char* in,
                     unsigned char* out,
                     int width, int height)
{
    __shared__ unsigned char tile[1028 * 5];
    __shared__ unsigned short rows[1024 * 5];
    int across = blockDim.x + 4;
    int down = blockDim.y + 4;
    int left = blockIdx.x * blockDim.x - 2;
    int top = blockIdx.y * blockDim.y - 2;
    for (int v = threadIdx.y; v < down; v += blockDim.y)
        for (int u = threadIdx.x; u < across; u += blockDim.x)
            tile[v * across + u] =
                in[mirror(top + v, height) * width +
                   mirror(left + u, width)];
    __syncthreads();

    for (int v = threadIdx.y; v < down; v += blockDim.y) {
        int sum = 0;
        for (int u = 0; u < 5; ++u)
            sum += tile[v * across + threadIdx.x + u];
        rows[v * blockDim.x + threadIdx.x] = sum;
    }
    __syncthreads();

    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;

    int sum = 0;
    for (int v = 0; v < 5; ++v)
        sum += rows[(threadIdx.y + v) * blockDim.x +
                    threadIdx.x];
    out[y * width + x] = (sum + 12) / 25;
}
