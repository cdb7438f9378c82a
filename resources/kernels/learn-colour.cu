__global__ void swap(const uchar3* in,
                     uchar3* out,
                     int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;

    uchar3 p = in[y * width + x];
    // Change the next line.
    out[y * width + x] = make_uchar3(p.x, p.y, p.z);
}
