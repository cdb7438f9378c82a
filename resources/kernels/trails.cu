// Trails: the output still holds the last frame's result.
// Bright things leave a mark that slowly fades. Wave a
// torch or a phone at the camera.
// slider: fade 1 40 4

__global__ void trails(const uchar3* in, uchar3* out,
                       int width, int height, int fade)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;

    int i = y * width + x;
    out[i].x = max((int)in[i].x, out[i].x - fade);
    out[i].y = max((int)in[i].y, out[i].y - fade);
    out[i].z = max((int)in[i].z, out[i].z - fade);
}
