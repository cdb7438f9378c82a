// Swap red and blue: a pixel is three bytes.
// OpenCV keeps them as blue, green and red, and most
// other programs as red, green and blue.

__global__ void swap(const uchar3* in, uchar3* out,
                     int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;

    uchar3 p = in[y * width + x];
    out[y * width + x] = make_uchar3(p.z, p.y, p.x);
}
