// Neon edges: an edge's direction chooses its colour.
// slider: glow 0 10 4
// slider: reach 1 6 2

__device__ unsigned char toByte(float level)
{
    return fminf(fmaxf(level, 0), 255);
}

__global__ void neon(const unsigned char* in, uchar3* out,
                     int width, int height,
                     float glow, int reach)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;

    // The slope of the brightness, across and down
    const unsigned char* row = in + y * width;
    float gx = row[min(x + reach, width - 1)] -
               row[max(x - reach, 0)];
    float gy = in[min(y + reach, height - 1) * width + x] -
               in[max(y - reach, 0) * width + x];
    float length = sqrtf(gx * gx + gy * gy);

    // Each colour likes one of three directions.
    float blue = length + gx;
    float green = length - 0.5f * gx + 0.87f * gy;
    float red = length - 0.5f * gx - 0.87f * gy;
    out[y * width + x] = make_uchar3(
        toByte(glow * blue), toByte(glow * green),
        toByte(glow * red));
}
