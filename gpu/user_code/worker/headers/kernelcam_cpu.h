// Lets an ordinary C++ compiler build a CUDA kernel. It includes no standard header, so that it compiles
// quickly. If KERNELCAM_TRACED is defined, the compiler reports each access to the checker.
#pragma once
#pragma GCC system_header

#include "kernelcam_call.h"

// clang-format off
#define __CUDACC__ 1
#define __CUDA_ARCH__ 700
#define __global__
#define __host__
#define __constant__
#define __managed__
#define __grid_constant__
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))

// A finding names the user's line, so our functions that touch memory must become part of that line.
#define KERNELCAM_INLINE inline __attribute__((always_inline))

// All of a block's threads run on one thread of the processor, so a thread-local variable is shared by exactly
// that block. The checker takes every such variable for shared memory, and needs a gap after each.
#ifdef KERNELCAM_TRACED
#define KERNELCAM_OWN static
// GCC does not report a structure that is passed to a call or returned from one, unless the call is inlined.
#define __device__ __attribute__((always_inline))
#define __shared__ thread_local __attribute__((aligned(65536)))
#else
#define KERNELCAM_OWN static thread_local
#define __device__
#define __shared__ thread_local
#endif
extern "C" { __shared__ __align__(16) unsigned char kernelcam_dynamic_shared[48 << 10]; }
#define KERNELCAM_IS_DYNAMIC_SHARED __asm__("kernelcam_dynamic_shared")

using size_t = decltype(sizeof 0);
using ptrdiff_t = long;

#define KERNELCAM_VECTORS(name, T) \
    struct name##1 { T x; }; \
    struct alignas(2 * sizeof(T)) name##2 { T x, y; }; \
    struct name##3 { T x, y, z; }; \
    struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }; \
    KERNELCAM_INLINE name##1 make_##name##1(T x) { return {x}; } \
    KERNELCAM_INLINE name##2 make_##name##2(T x, T y) { return {x, y}; } \
    KERNELCAM_INLINE name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
    KERNELCAM_INLINE name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
KERNELCAM_VECTORS(char, signed char) KERNELCAM_VECTORS(uchar, unsigned char)
KERNELCAM_VECTORS(short, short) KERNELCAM_VECTORS(ushort, unsigned short)
KERNELCAM_VECTORS(int, int) KERNELCAM_VECTORS(uint, unsigned)
KERNELCAM_VECTORS(long, long) KERNELCAM_VECTORS(ulong, unsigned long)
KERNELCAM_VECTORS(longlong, long long) KERNELCAM_VECTORS(ulonglong, unsigned long long)
KERNELCAM_VECTORS(float, float) KERNELCAM_VECTORS(double, double)

struct dim3 {
    unsigned x, y, z;
    constexpr dim3(unsigned across = 1, unsigned down = 1, unsigned deep = 1) : x(across), y(down), z(deep) {}
    constexpr dim3(uint3 sides) : x(sides.x), y(sides.y), z(sides.z) {}
};

KERNELCAM_OWN uint3 threadIdx, blockIdx;
KERNELCAM_OWN dim3 blockDim, gridDim;
KERNELCAM_OWN const KernelcamCall* kernelcam_call;
constexpr int warpSize = 32;

#include "kernelcam_cpu_maths.h"

inline int printf(const char* format, ...)
{
    __builtin_va_list values;
    __builtin_va_start(values, format);
    const int count = kernelcam_call->print(format, values);
    __builtin_va_end(values);
    return count;
}

// Other threads run meanwhile, so each of these puts its own threadIdx back.
KERNELCAM_INLINE int __syncthreads_count(int predicate)
{
    const uint3 own = threadIdx;
    const int count = kernelcam_call->synchronise(predicate);
    threadIdx = own;
    return count;
}
KERNELCAM_INLINE void __syncthreads() { __syncthreads_count(0); }
KERNELCAM_INLINE int __syncthreads_or(int predicate) { return __syncthreads_count(predicate) > 0; }
KERNELCAM_INLINE int __syncthreads_and(int predicate) { return __syncthreads_count(!predicate) == 0; }

struct KernelcamWarp {
    const unsigned long long* values;
    unsigned present;
    int lane;
};
inline KernelcamWarp kernelcam_meet(unsigned mask, unsigned long long value)
{
    const uint3 own = threadIdx;
    KernelcamWarp warp{nullptr, 0, static_cast<int>(((own.z * blockDim.y + own.y) * blockDim.x + own.x) % 32)};
    warp.values = kernelcam_call->meet(mask, value, &warp.present);
    threadIdx = own;
    return warp;
}

// `sourceOf` takes a lane's place within its group of `width`. A source outside the group gives the lane's own value.
template <typename T, typename Source> T kernelcam_shuffle(unsigned mask, T value, int width, Source sourceOf)
{
    unsigned long long bits = 0;
    __builtin_memcpy(&bits, &value, sizeof value);
    const KernelcamWarp warp = kernelcam_meet(mask, bits);
    const int source = sourceOf(warp.lane % width);
    if (source >= 0 && source < width)
        __builtin_memcpy(&value, &warp.values[warp.lane / width * width + source], sizeof value);
    return value;
}
template <typename T> T __shfl_sync(unsigned mask, T value, int from, int width = 32) { return kernelcam_shuffle(mask, value, width, [=](int) { return from & (width - 1); }); }
template <typename T> T __shfl_down_sync(unsigned mask, T value, int by, int width = 32) { return kernelcam_shuffle(mask, value, width, [=](int lane) { return lane + by; }); }
template <typename T> T __shfl_up_sync(unsigned mask, T value, int by, int width = 32) { return kernelcam_shuffle(mask, value, width, [=](int lane) { return lane - by; }); }
template <typename T> T __shfl_xor_sync(unsigned mask, T value, int bits, int width = 32) { return kernelcam_shuffle(mask, value, width, [=](int lane) { return lane ^ bits; }); }

template <typename T, typename Add> T kernelcam_gather(unsigned mask, unsigned long long value, T total, Add add)
{
    const KernelcamWarp warp = kernelcam_meet(mask, value);
    for (int lane = 0; lane < 32; ++lane)
        total = warp.present >> lane & 1 ? add(total, warp.values[lane], lane) : total;
    return total;
}
inline unsigned __match_any_sync(unsigned mask, unsigned long long value) { return kernelcam_gather(mask, value, 0U, [=](unsigned all, unsigned long long other, int lane) { return all | unsigned(other == value) << lane; }); }
inline unsigned __ballot_sync(unsigned mask, int vote) { return kernelcam_gather(mask, vote != 0, 0U, [](unsigned all, unsigned other, int lane) { return all | other << lane; }); }
inline int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }
inline int __all_sync(unsigned mask, int vote) { return __ballot_sync(mask, !vote) == 0; }
inline unsigned __activemask() { return kernelcam_meet(0, 0).present; }
inline void __syncwarp(unsigned mask = ~0U) { kernelcam_meet(mask, 0); }
template <typename T> T __reduce_add_sync(unsigned mask, T value) { return kernelcam_gather(mask, value, T(), [](T all, T other, int) { return all + other; }); }
template <typename T> T __reduce_min_sync(unsigned mask, T value) { return kernelcam_gather(mask, value, value, [](T all, T other, int) { return min(all, other); }); }
template <typename T> T __reduce_max_sync(unsigned mask, T value) { return kernelcam_gather(mask, value, value, [](T all, T other, int) { return max(all, other); }); }

inline void __threadfence_block() {}
inline void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
[[noreturn]] KERNELCAM_INLINE void __trap() { __builtin_trap(); }
template <typename T> KERNELCAM_INLINE T __ldg(const T* address) { return *address; }

// Blocks run on several threads, so these must be atomic here too. Each gives the old value. A traced build has
// only one thread.
#ifdef KERNELCAM_TRACED
#include "kernelcam_traced.h"
#else
template <typename T, typename Change> T kernelcam_atomically(T* address, Change change, bool = false)
{
    T old;
    __atomic_load(address, &old, __ATOMIC_RELAXED);
    for (T next = change(old); !__atomic_compare_exchange(address, &old, &next, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);)
        next = change(old);
    return old;
}
#endif
#define KERNELCAM_ATOMIC(name, result, ...) \
    template <typename T, typename V> KERNELCAM_INLINE T atomic##name(T* address, V given) \
    { return kernelcam_atomically(address, [value = static_cast<T>(given)](T old) -> T { return result; }, ##__VA_ARGS__); } \
    template <typename T, typename V> KERNELCAM_INLINE T atomic##name##_block(T* address, V given) { return atomic##name(address, given); }
KERNELCAM_ATOMIC(Add, old + value, true) KERNELCAM_ATOMIC(Sub, old - value, true) KERNELCAM_ATOMIC(Exch, value)
KERNELCAM_ATOMIC(Min, min(old, value)) KERNELCAM_ATOMIC(Max, max(old, value))
KERNELCAM_ATOMIC(And, old & value) KERNELCAM_ATOMIC(Or, old | value) KERNELCAM_ATOMIC(Xor, old ^ value)
KERNELCAM_ATOMIC(Inc, old >= value ? 0 : old + 1, true) KERNELCAM_ATOMIC(Dec, old == 0 || old > value ? value : old - 1)
template <typename T, typename A, typename B> KERNELCAM_INLINE T atomicCAS(T* address, A expected, B value)
{
    return kernelcam_atomically(address, [=](T old) -> T { return old == static_cast<T>(expected) ? value : old; });
}

// A texture's linear filter has eight bits of fraction, as a GPU's does.
using cudaTextureObject_t = unsigned long long;
inline int kernelcam_within(int at, int length, int edge)
{
    const int turned = (at % (2 * length) + 2 * length) % (2 * length);
    return edge == 0 ? turned % length : edge == 2 ? min(turned, 2 * length - 1 - turned) : max(0, min(at, length - 1));
}
template <typename T> KERNELCAM_INLINE T kernelcam_texel(const KernelcamTexture& texture, int x, int y)
{
    if (x < 0 || y < 0 || x >= texture.width || y >= texture.height) {
        if (texture.edge == 3)
            return T();
        x = kernelcam_within(x, texture.width, texture.edge);
        y = kernelcam_within(y, texture.height, texture.edge);
    }
    return reinterpret_cast<const T*>(texture.data + y * texture.pitch)[x];
}
template <typename T> T kernelcam_blend(T a, T, float) { return a; }
inline float kernelcam_blend(float a, float b, float share) { return a + (b - a) * (rintf(share * 256) / 256); }
inline float4 kernelcam_blend(float4 a, float4 b, float share)
{
    return {kernelcam_blend(a.x, b.x, share), kernelcam_blend(a.y, b.y, share), kernelcam_blend(a.z, b.z, share), kernelcam_blend(a.w, b.w, share)};
}
template <typename T> KERNELCAM_INLINE T tex2D(cudaTextureObject_t object, float x, float y)
{
    const KernelcamTexture& texture = *reinterpret_cast<const KernelcamTexture*>(object);
    x = x * (texture.isNormalised ? texture.width : 1) - (texture.isLinear ? 0.5F : 0);
    y = y * (texture.isNormalised ? texture.height : 1) - (texture.isLinear ? 0.5F : 0);
    const int left = floorf(x), top = floorf(y);
    if (!texture.isLinear)
        return kernelcam_texel<T>(texture, left, top);
    return kernelcam_blend(kernelcam_blend(kernelcam_texel<T>(texture, left, top), kernelcam_texel<T>(texture, left + 1, top), x - left),
                           kernelcam_blend(kernelcam_texel<T>(texture, left, top + 1), kernelcam_texel<T>(texture, left + 1, top + 1), x - left), y - top);
}
template <typename T> KERNELCAM_INLINE T tex1Dfetch(cudaTextureObject_t object, int x)
{
    const KernelcamTexture& texture = *reinterpret_cast<const KernelcamTexture*>(object);
    return x >= 0 && x < texture.width ? kernelcam_texel<T>(texture, x, 0) : T();
}

// This takes the kernel's arguments one at a time, each as the type that the kernel declares.
template <auto Kernel, typename... Taken> void kernelcam_invoke(void (*)(), void* const*, Taken... taken) { Kernel(taken...); }
template <auto Kernel, typename Next, typename... Rest, typename... Taken> void kernelcam_invoke(void (*)(Next, Rest...), void* const* arguments, Taken... taken)
{
    kernelcam_invoke<Kernel>(static_cast<void (*)(Rest...)>(nullptr), arguments + 1, taken..., *static_cast<Next*>(*arguments));
}

#define KERNELCAM_ENTRY(number, ...) \
    extern "C" [[gnu::visibility("default")]] void kernelcam_run_##number(const KernelcamCall* kernelcam_given, unsigned kernelcam_first, unsigned kernelcam_end) \
    { kernelcam_threads<&__VA_ARGS__>(kernelcam_given, kernelcam_first, kernelcam_end); }

template <auto Kernel> __attribute__((no_sanitize("thread"))) void kernelcam_threads(const KernelcamCall* call, unsigned first, unsigned end)
{
    kernelcam_call = call;
    blockDim = {call->blockSize[0], call->blockSize[1], call->blockSize[2]};
    gridDim = {call->gridSize[0], call->gridSize[1], call->gridSize[2]};
    blockIdx = {call->block[0], call->block[1], call->block[2]};
    const unsigned width = call->blockSize[0], height = call->blockSize[1];
    void* const* const arguments = call->arguments;
    for (uint3 own{first % width, first / width % height, first / width / height}; first != end; ++first) {
        threadIdx = own;
        kernelcam_invoke<Kernel>(Kernel, arguments);
        if (++own.x == width)
            own = {0, own.y + 1 == height ? 0 : own.y + 1, own.z + (own.y + 1 == height)};
    }
}
// clang-format on
