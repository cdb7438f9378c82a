// Threshold: grey pictures, and a slider.
// A kernel that takes unsigned char is given grey. The
// next line makes a slider for its last argument.
// slider: level 0 255 128

__global__ void threshold(const unsigned char* in,
                          unsigned char* out,
                          int width, int height, int level)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;

    int i = y * width + x;
    out[i] = in[i] > level ? 255 : 0;
}
