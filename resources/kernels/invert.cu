// Invert: the smallest useful kernel.
// The GPU starts one thread for each pixel. Threads
// come in blocks, and each works out which pixel is
// its own.

__global__ void invert(const uchar3* in, uchar3* out,
                       int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;

    // The last blocks hang over the picture's edge.
    if (x >= width || y >= height)
        return;

    // The rows lie one after another in memory.
    int i = y * width + x;
    out[i].x = 255 - in[i].x; // Blue
    out[i].y = 255 - in[i].y; // Green
    out[i].z = 255 - in[i].z; // Red
}
