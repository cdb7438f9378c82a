// A blur in two launches: along the rows into a buffer,
// and then down the columns. Put the buffer on a tile.
// buffer: tmp float pixels
// buffer: weights float 5 = 1/16 4/16 6/16 4/16 1/16
// launch: blurRows(input, tmp, weights)
// launch: blurColumns(tmp, output, weights)

__global__ void blurRows(const unsigned char* in,
                         float* out,
                         const float* weights,
                         int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;

    float sum = 0;
    for (int i = 0; i < 5; ++i) {
        int u = min(max(x + i - 2, 0), width - 1);
        sum += weights[i] * in[y * width + u];
    }
    out[y * width + x] = sum;
}

__global__ void blurColumns(const float* in,
                            unsigned char* out,
                            const float* weights,
                            int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;

    float sum = 0;
    for (int i = 0; i < 5; ++i) {
        int v = min(max(y + i - 2, 0), height - 1);
        sum += weights[i] * in[v * width + x];
    }
    out[y * width + x] = sum + 0.5f;
}
