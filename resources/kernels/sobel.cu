// Sobel: edges, from a table in constant memory.
// All threads read the same weight at the same time,
// which is what constant memory is fast at.
// slider: gain 0 4 1

__constant__ int weights[3][3] = {
    {-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};

// Beyond an edge the picture is mirrored: 2 1 | 0 1 2
__device__ int mirror(int at, int length)
{
    at = abs(at);
    at = abs(min(at, 2 * length - 2 - at));
    return min(at, length - 1);
}

__global__ void sobel(const unsigned char* in,
                      unsigned char* out,
                      int width, int height, float gain)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;

    int gx = 0, gy = 0;
    for (int v = 0; v < 3; ++v)
        for (int u = 0; u < 3; ++u) {
            int p = in[mirror(y + v - 1, height) * width +
                       mirror(x + u - 1, width)];
            gx += weights[v][u] * p;
            gy += weights[u][v] * p; // The table, turned
        }

    // Without fminf, a strong edge would wrap to black.
    float length = gain * sqrtf(gx * gx + gy * gy);
    out[y * width + x] = fminf(length + 0.5f, 255);
}
