#pragma once

#include "core/colour.h"
#include "cuda/dot_products.cuh"
#include "cuda/vectors.cuh"

// One thread converts a run of 16 pixels, in registers.
namespace kernelcam {

// Holds a run's bytes from each of the frame's planes.
template <PixelFormat Format> struct RawRun {
    static constexpr int pixelBytes = Format == PixelFormat::Bgr ? 3 : (Format == PixelFormat::Yuyv ? 2 : 1);

    Packed<pixelBytes> first;
    Packed<1> second;
    Packed<1> third;

    // Neighbouring threads' loads interleave, which suits cached memory only.
    __device__ static RawRun at(const ImageView& frame, int x, int y)
    {
        RawRun run{};
        run.loadChroma(frame, x, y);
#pragma unroll
        for (int i = 0; i < pixelBytes; ++i)
            run.first.setVector(i, loadVector(frame.planes[0].row(y) + pixelBytes * x + i * vectorBytes));
        return run;
    }

    __device__ void loadChroma(const ImageView& frame, int x, int y)
    {
        if constexpr (Format == PixelFormat::Nv12) {
            second.setVector(0, loadVector(frame.planes[1].row(y / 2) + x));
        } else if constexpr (Format == PixelFormat::I420) {
            second.setVector(0, loadHalfVector(frame.planes[1].row(y / 2) + x / 2));
            third.setVector(0, loadHalfVector(frame.planes[2].row(y / 2) + x / 2));
        }
    }

    __device__ Packed<3> toBgr(const YuvMatrix& matrix) const
    {
        if constexpr (Format == PixelFormat::Bgr) {
            return first;
        } else {
            int channels[3 * vectorBytes];
#pragma unroll
            for (int x = 0; x < vectorBytes; ++x) {
                const Bgr pixel = pixelAt<Format>(first, second, third, x, matrix);
                channels[3 * x] = pixel.b;
                channels[3 * x + 1] = pixel.g;
                channels[3 * x + 2] = pixel.r;
            }
            Packed<3> bgr;
#pragma unroll
            for (int i = 0; i < 12; ++i)
                bgr.words[i] = packClamped(channels + 4 * i);
            return bgr;
        }
    }
};

__device__ __forceinline__ Packed<3> reversed(const Packed<3>& bgr)
{
    Packed<3> pixels{};
#pragma unroll
    for (int i = 0; i < 3 * vectorBytes; ++i)
        pixels.words[i / 4] |= static_cast<unsigned>(bgr[3 * (vectorBytes - 1 - i / 3) + i % 3])
                               << (8 * (i % 4));
    return pixels;
}

// This is greyOf() with the weights doubled, so that each answer is a whole byte of its sum.
__device__ __forceinline__ uint4 greyOfRun(const Packed<3>& bgr)
{
    constexpr unsigned b = 2 * greyWeightB;
    constexpr unsigned g = 2 * greyWeightG;
    constexpr unsigned r = 2 * greyWeightR;
    constexpr unsigned half = 1 << 15;
    unsigned sums[vectorBytes];
#pragma unroll
    for (int x = 0; x < vectorBytes; x += 2) {
        sums[x] = dotPair(bgr.words, 3 * x, b, g, dotPair(bgr.words, 3 * x + 2, r, 0, half));
        sums[x + 1] = dotPair(bgr.words, 3 * x + 2, 0, b, dotPair(bgr.words, 3 * x + 4, g, r, half));
    }
    return gatherVector<2>(sums);
}

} // namespace kernelcam
