// Box blur 1, plain: each thread reads 25 pixels.
// Its neighbours read most of the same ones, and only
// the cache saves this from being slow.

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
    for (int dy = -2; dy <= 2; ++dy)
        for (int dx = -2; dx <= 2; ++dx)
            sum += in[mirror(y + dy, height) * width +
                      mirror(x + dx, width)];

    // Adding 12 rounds the mean to the nearest level.
    out[y * width + x] = (sum + 12) / 25;
}
