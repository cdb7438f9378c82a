__global__ void invert(const unsigned char* in,
                       unsigned char* out,
                       int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;

    int i = y * width + x;
    out[i] = in[i]; // Change this line.
}
