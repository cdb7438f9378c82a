// The Mandelbrot set, around the place that the mouse
// points at. It reads no picture.
// slider: zoom 1 200 1
// slider: rounds 10 500 60

__global__ void mandelbrot(uchar3* out,
                           int width, int height,
                           float mouseX, float mouseY,
                           float zoom, int rounds)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;

    // The point under the mouse stays where it is.
    float unit = 2.6f / height;
    float cx = mouseX + (x - mouseX) / zoom - width / 2;
    float cy = mouseY + (y - mouseY) / zoom - height / 2;
    cx = cx * unit - 0.6f;
    cy = cy * unit;

    float a = 0, b = 0;
    int n = 0;
    for (; n < rounds && a * a + b * b < 4; ++n) {
        float next = a * a - b * b + cx;
        b = 2 * a * b + cy;
        a = next;
    }
    int heat = n == rounds ? 0 : 765 * n / rounds;
    out[y * width + x] =
        make_uchar3(min(3 * heat, 255), min(heat, 255),
                    heat / 3);
}
