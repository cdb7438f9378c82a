// Ripple: each thread asks where its pixel comes from.
// That is seldom a whole pixel, so four are mixed.
// slider: depth 0 30 8
// slider: wavelength 10 200 60
// slider: phase 0 6.28 0

__device__ float mix(float a, float b, float share)
{
    return a + (b - a) * share;
}

__global__ void ripple(const uchar3* in, uchar3* out,
                       int width, int height, float depth,
                       float wavelength, float phase)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;

    float dx = x - width / 2.0f, dy = y - height / 2.0f;
    float radius = sqrtf(dx * dx + dy * dy) + 1;
    float wave = sinf(6.2832f * radius / wavelength - phase);
    float push = depth * wave / radius;
    float u = fminf(fmaxf(x + push * dx, 0), width - 1);
    float v = fminf(fmaxf(y + push * dy, 0), height - 1);

    int x0 = u, x1 = min(x0 + 1, width - 1);
    int y0 = v, y1 = min(y0 + 1, height - 1);
    uchar3 a = in[y0 * width + x0], b = in[y0 * width + x1];
    uchar3 c = in[y1 * width + x0], d = in[y1 * width + x1];
    float s = u - x0, t = v - y0;
    out[y * width + x] = make_uchar3(
        mix(mix(a.x, b.x, s), mix(c.x, d.x, s), t) + 0.5f,
        mix(mix(a.y, b.y, s), mix(c.y, d.y, s), t) + 0.5f,
        mix(mix(a.z, b.z, s), mix(c.z, d.z, s), t) + 0.5f);
}
