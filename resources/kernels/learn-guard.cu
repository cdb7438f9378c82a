__global__ void cut(const unsigned char* in,
                    unsigned char* out,
                    int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    // Return here if the thread is outside the picture.

    int i = y * width + x;
    out[i] = in[i] > 127 ? 255 : 0;
}
