#pragma once

#include "core/portable.h"

#include <atomic>

// These are relaxed atomics on 32-bit numbers, for code that both engines run in parallel. sharedAdd()
// returns the old value, and also takes a SharedSum.
namespace kernelcam {

using SharedSum = unsigned long long; // This is the only 64-bit integer that CUDA's atomicAdd takes.

#ifdef __CUDA_ARCH__

template <typename T> __device__ T sharedLoad(const T& at)
{
    return *static_cast<const volatile T*>(&at);
}
template <typename T> __device__ void sharedStore(T& at, T value)
{
    *static_cast<volatile T*>(&at) = value;
}
template <typename T> __device__ bool sharedReplace(T& at, T expected, T value)
{
    return atomicCAS(&at, expected, value) == expected;
}
template <typename T> __device__ T sharedAdd(T& at, T value)
{
    return atomicAdd(&at, value);
}
template <typename T> __device__ void sharedOr(T& at, T value)
{
    atomicOr(&at, value);
}
template <typename T> __device__ void sharedMax(T& at, T value)
{
    atomicMax(&at, value);
}
template <typename T> __device__ void sharedMin(T& at, T value)
{
    atomicMin(&at, value);
}

#else

template <typename T> T sharedLoad(T& at)
{
    return std::atomic_ref(at).load(std::memory_order_relaxed);
}
template <typename T> void sharedStore(T& at, T value)
{
    std::atomic_ref(at).store(value, std::memory_order_relaxed);
}
template <typename T> bool sharedReplace(T& at, T expected, T value)
{
    return std::atomic_ref(at).compare_exchange_strong(expected, value, std::memory_order_relaxed);
}
template <typename T> T sharedAdd(T& at, T value)
{
    return std::atomic_ref(at).fetch_add(value, std::memory_order_relaxed);
}
template <typename T> void sharedOr(T& at, T value)
{
    std::atomic_ref(at).fetch_or(value, std::memory_order_relaxed);
}

template <typename T> void sharedMax(T& at, T value)
{
    for (T seen = sharedLoad(at); seen < value && !sharedReplace(at, seen, value);)
        seen = sharedLoad(at);
}

template <typename T> void sharedMin(T& at, T value)
{
    for (T seen = sharedLoad(at); seen > value && !sharedReplace(at, seen, value);)
        seen = sharedLoad(at);
}

#endif

} // namespace kernelcam
