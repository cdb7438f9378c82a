#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

// The yardsticks share this code. They use nothing of Kernelcam's, so that nvcc alone builds them.
namespace yardstick {

using Byte = std::uint8_t;

inline constexpr int sizes[][2] = {{640, 480}, {1280, 720}, {1920, 1080}, {3840, 2160}};
inline constexpr int classic[25] = {2,  4, 5, 4, 2,  4, 9, 12, 9, 4, 5, 12, 15,
                                    12, 5, 4, 9, 12, 9, 4, 2,  4, 5, 4, 2};

inline void require(bool condition, const char* what)
{
    if (condition)
        return;
    std::fprintf(stderr, "It failed at %s: %s\n", what, cudaGetErrorString(cudaGetLastError()));
    std::exit(1);
}

// Holds a random BGR frame and room for its three views, all pinned and mapped.
struct HostPlanes {
    HostPlanes(int width, int height) : width(width), height(height), pixels(width * height)
    {
        require(cudaHostAlloc(&bgr, 6 * pixels, cudaHostAllocMapped) == cudaSuccess, "allocating");
        std::mt19937 random(1);
        std::generate_n(bgr, 6 * pixels, [&] { return static_cast<Byte>(random()); });
        grey = bgr + 3 * pixels;
        blurred = grey + pixels;
        sobel = blurred + pixels;
    }
    HostPlanes(const HostPlanes&) = delete;
    ~HostPlanes() { cudaFreeHost(bgr); }

    int width;
    int height;
    int pixels;
    Byte* bgr = nullptr;
    Byte* grey;
    Byte* blurred;
    Byte* sobel;
};

__host__ __device__ inline Byte greyAt(const Byte* bgr)
{
    return (3735 * bgr[0] + 19235 * bgr[1] + 9798 * bgr[2] + 16384) >> 15;
}

__host__ __device__ inline Byte blurredAt(const Byte* grey, int width, const int* weights)
{
    int sum = 0;
    for (int i = 0; i < 25; ++i)
        sum += weights[i] * grey[(i / 5 - 2) * width + i % 5 - 2];
    return (sum + 79) / 159;
}

__host__ __device__ inline Byte sobelAt(const Byte* blurred, int width)
{
    int gx = 0;
    int gy = 0;
    for (int i = -1; i <= 1; ++i) {
        gx += (2 - i * i) * (blurred[i * width + 1] - blurred[i * width - 1]);
        gy += (2 - i * i) * (blurred[width + i] - blurred[i - width]);
    }
    return static_cast<Byte>(fminf(255, rintf(sqrtf(static_cast<float>(gx * gx + gy * gy)))));
}

// Checks each stage against its formula. NPP has its own rounding and borders, so both are forgiven.
inline void checkViews(const HostPlanes& planes)
{
    const auto near = [](int one, int other) { return std::abs(one - other) <= 1; };
    for (int y = 3; y < planes.height - 3; ++y) {
        for (int at = y * planes.width + 3; at < (y + 1) * planes.width - 3; ++at) {
            require(near(planes.grey[at], greyAt(planes.bgr + 3 * at)), "checking the grey");
            require(near(planes.blurred[at], blurredAt(planes.grey + at, planes.width, classic)),
                    "checking the blur");
            require(near(planes.sobel[at], sobelAt(planes.blurred + at, planes.width)), "checking the Sobel");
        }
    }
}

// Returns the median microseconds by cudaEvent of `work`, which uses the default stream.
template <typename Work> float medianOf(const char* engine, Work work)
{
    cudaEvent_t start = nullptr;
    cudaEvent_t end = nullptr;
    require(cudaEventCreate(&start) == cudaSuccess && cudaEventCreate(&end) == cudaSuccess, "making events");
    constexpr int warmUp = 10;
    std::vector<float> times(warmUp + 100);
    for (float& ms : times) {
        cudaEventRecord(start);
        work();
        cudaEventRecord(end);
        require(cudaEventSynchronize(end) == cudaSuccess && cudaGetLastError() == cudaSuccess, engine);
        cudaEventElapsedTime(&ms, start, end);
    }
    cudaEventDestroy(start);
    cudaEventDestroy(end);
    std::sort(times.begin() + warmUp, times.end());
    return 1000 * times[(times.size() + warmUp) / 2];
}

// Prints "ENGINE WxH MICROSECONDS".
template <typename Work> void report(const char* engine, const HostPlanes& planes, Work work)
{
    const float us = medianOf(engine, work);
    checkViews(planes);
    std::printf("%s %dx%d %.1f\n", engine, planes.width, planes.height, us);
}

} // namespace yardstick
