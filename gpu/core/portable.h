#pragma once

// Marks arithmetic that both engines share, so that tests on a CPU exercise what the GPU runs.
#ifdef __CUDACC__
#define KERNELCAM_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define KERNELCAM_HOST_DEVICE inline
#endif

namespace kernelcam {

template <typename T> KERNELCAM_HOST_DEVICE constexpr T divideRoundingUp(T value, T divisor)
{
    return (value + divisor - 1) / divisor;
}

template <typename T> KERNELCAM_HOST_DEVICE constexpr T roundUp(T value, T multiple)
{
    return divideRoundingUp(value, multiple) * multiple;
}

KERNELCAM_HOST_DEVICE constexpr int clampToByte(int value)
{
    const int positive = value < 0 ? 0 : value;
    return positive > 255 ? 255 : positive;
}

// Reflects without repeating the edge pixel (c b | a b c d | c b), however far out the position is.
KERNELCAM_HOST_DEVICE constexpr int reflect101(int position, int length)
{
    if (position >= 0 && position < length)
        return position;
    if (length == 1)
        return 0;
    const int period = 2 * length - 2;
    const int folded = (position < 0 ? -position : position) % period;
    return folded < length ? folded : period - folded;
}

} // namespace kernelcam
