#pragma once

#include "yardstick.cuh"

#include <npp.h>

inline NppStreamContext defaultStreamContext()
{
    cudaDeviceProp card{};
    yardstick::require(cudaGetDeviceProperties(&card, 0) == cudaSuccess, "describing the card");
    NppStreamContext context{};
    context.nMultiProcessorCount = card.multiProcessorCount;
    context.nMaxThreadsPerMultiProcessor = card.maxThreadsPerMultiProcessor;
    context.nMaxThreadsPerBlock = card.maxThreadsPerBlock;
    context.nSharedMemPerBlock = card.sharedMemPerBlock;
    context.nCudaDevAttrComputeCapabilityMajor = card.major;
    context.nCudaDevAttrComputeCapabilityMinor = card.minor;
    return context;
}
