// Cartoon: a few flat colours, with ink on the edges.
// slider: shades 2 12 5
// slider: ink 10 200 60

// Rounds a level to the nearest of a few shades.
__device__ unsigned char flatten(int level, int shades)
{
    int shade = (level * (shades - 1) + 127) / 255;
    return shade * 255 / (shades - 1);
}

__device__ int distance(uchar3 a, uchar3 b)
{
    return abs(a.x - b.x) + abs(a.y - b.y) + abs(a.z - b.z);
}

__global__ void cartoon(const uchar3* in, uchar3* out,
                        int width, int height,
                        int shades, int ink)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;

    uchar3 p = in[y * width + x];
    uchar3 right = in[y * width + min(x + 2, width - 1)];
    uchar3 below = in[min(y + 2, height - 1) * width + x];

    if (max(distance(p, right), distance(p, below)) > ink)
        p = make_uchar3(0, 0, 0);
    out[y * width + x] = make_uchar3(flatten(p.x, shades),
        flatten(p.y, shades), flatten(p.z, shades));
}
