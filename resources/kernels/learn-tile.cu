// block: 16 16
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
    __shared__ unsigned char tile[20][20];
    int left = blockIdx.x * 16 - 2;
    int top = blockIdx.y * 16 - 2;
    for (int v = threadIdx.y; v < 20; v += 16)
        for (int u = threadIdx.x; u < 20; u += 16)
            tile[v][u] =
                in[mirror(top + v, height) * width +
                   mirror(left + u, width)];

    // One line is missing here.

    int x = left + 2 + threadIdx.x;
    int y = top + 2 + threadIdx.y;
    if (x >= width || y >= height)
        return;
    int sum = 0;
    for (int v = 0; v < 5; ++v)
        for (int u = 0; u < 5; ++u)
            sum += tile[threadIdx.y + v][threadIdx.x + u];
    out[y * width + x] = (sum + 12) / 25;
}
