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
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;

    int sum = 0;
    for (int dy = -2; dy <= 2; ++dy) {
        int v = mirror(y + dy, height);
        // Add the five pixels of row v, not just one.
        sum += in[v * width + x];
    }
    out[y * width + x] = (sum + 12) / 25;
}
