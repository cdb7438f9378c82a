// Lets an ordinary C++ compiler build a CUDA kernel. It includes no standard header, so that it compiles
// quickly.
#pragma once

#include "cpu_call.h"
#include "kernel_types.h"

// All of a block's threads run on one thread of the processor, so a thread-local variable is shared by
// exactly that block.
#define __shared__ static thread_local
#define __global__
#define __device__
#define __host__
#define __constant__
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))

using size_t = decltype(sizeof 0);
extern "C" int printf(const char* format, ...);

// clang-format off
#define KERNELCAM_VECTORS(name, T) \
    struct name##1 { T x; }; \
    struct name##2 { T x, y; }; \
    struct name##3 { T x, y, z; }; \
    struct name##4 { T x, y, z, w; }; \
    inline name##1 make_##name##1(T x) { return {x}; } \
    inline name##2 make_##name##2(T x, T y) { return {x, y}; } \
    inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
    inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
KERNELCAM_VECTORS(char, signed char) KERNELCAM_VECTORS(uchar, unsigned char)
KERNELCAM_VECTORS(short, short) KERNELCAM_VECTORS(ushort, unsigned short)
KERNELCAM_VECTORS(int, int) KERNELCAM_VECTORS(uint, unsigned)
KERNELCAM_VECTORS(longlong, long long) KERNELCAM_VECTORS(ulonglong, unsigned long long)
KERNELCAM_VECTORS(float, float) KERNELCAM_VECTORS(double, double)

struct dim3 {
    unsigned x, y, z;
    constexpr dim3(unsigned across = 1, unsigned down = 1, unsigned deep = 1) : x(across), y(down), z(deep) {}
};

static thread_local uint3 threadIdx, blockIdx;
static thread_local dim3 blockDim, gridDim;
static thread_local const KernelcamCall* kernelcam_call;
constexpr int warpSize = 32;

// The block's other threads run until they have come this far too.
inline void __syncthreads()
{
    const uint3 own = threadIdx;
    kernelcam_call->synchronise();
    threadIdx = own;
}
inline void __threadfence_block() {}
inline void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
[[noreturn]] inline void __trap() { __builtin_trap(); }
template <typename T> T __ldg(const T* address) { return *address; }

// As in CUDA, a function without the f takes a float, a double or a whole number.
#define KERNELCAM_MATH1(name) \
    extern "C" float name##f(float); \
    extern "C" double name(double); \
    inline float name(float a) { return name##f(a); } \
    template <typename T> double name(T a) { return name(static_cast<double>(a)); }
#define KERNELCAM_MATH2(name) \
    extern "C" float name##f(float, float); \
    extern "C" double name(double, double); \
    inline float name(float a, float b) { return name##f(a, b); } \
    template <typename A, typename B> double name(A a, B b) { return name(static_cast<double>(a), static_cast<double>(b)); }
KERNELCAM_MATH1(sqrt) KERNELCAM_MATH1(cbrt) KERNELCAM_MATH1(fabs) KERNELCAM_MATH1(floor) KERNELCAM_MATH1(ceil)
KERNELCAM_MATH1(trunc) KERNELCAM_MATH1(round) KERNELCAM_MATH1(rint) KERNELCAM_MATH1(nearbyint)
KERNELCAM_MATH1(sin) KERNELCAM_MATH1(cos) KERNELCAM_MATH1(tan) KERNELCAM_MATH1(asin) KERNELCAM_MATH1(acos)
KERNELCAM_MATH1(atan) KERNELCAM_MATH1(sinh) KERNELCAM_MATH1(cosh) KERNELCAM_MATH1(tanh) KERNELCAM_MATH1(erf)
KERNELCAM_MATH1(exp) KERNELCAM_MATH1(exp2) KERNELCAM_MATH1(exp10) KERNELCAM_MATH1(expm1)
KERNELCAM_MATH1(log) KERNELCAM_MATH1(log2) KERNELCAM_MATH1(log10) KERNELCAM_MATH1(log1p)
KERNELCAM_MATH2(pow) KERNELCAM_MATH2(atan2) KERNELCAM_MATH2(hypot) KERNELCAM_MATH2(fmod) KERNELCAM_MATH2(copysign)
extern "C" float fmaf(float, float, float);
extern "C" long lrintf(float);
extern "C" long lroundf(float);
extern "C" void sincosf(float, float*, float*);

// The library's fminf and fmaxf would be slow calls. Like them, these ignore an argument that is not a
// number.
template <typename A, typename B> auto min(A a, B b) -> decltype(a + b) { return a < b || b != b ? a : b; }
template <typename A, typename B> auto max(A a, B b) -> decltype(a + b) { return a > b || b != b ? a : b; }
template <typename T> auto abs(T a) -> decltype(-a) { return a < 0 ? -a : a; }
inline float fminf(float a, float b) { return min(a, b); }
inline float fmaxf(float a, float b) { return max(a, b); }
template <typename A, typename B> auto fmin(A a, B b) { return min(a + 0.0F, b); }
template <typename A, typename B> auto fmax(A a, B b) { return max(a + 0.0F, b); }
inline bool isnan(double a) { return a != a; }
inline bool isinf(double a) { return __builtin_isinf(a); }
inline bool isfinite(double a) { return __builtin_isfinite(a); }
inline float rsqrtf(float a) { return 1 / sqrtf(a); }
inline float sinpif(float a) { return static_cast<float>(sin(a * M_PI)); }
inline float cospif(float a) { return static_cast<float>(cos(a * M_PI)); }
inline float norm3df(float a, float b, float c) { return sqrtf(a * a + b * b + c * c); }
inline float __saturatef(float a) { return min(max(a, 0.0F), 1.0F); }
inline float __fdividef(float a, float b) { return a / b; }
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __sincosf sincosf
#define __expf expf
#define __logf logf
#define __log2f log2f
#define __powf powf
#define __fsqrt_rn sqrtf
#define __fmaf_rn fmaf

inline int __float2int_rn(float a) { return static_cast<int>(rintf(a)); }
inline int __float2int_rz(float a) { return static_cast<int>(a); }
inline int __float2int_rd(float a) { return static_cast<int>(floorf(a)); }
inline int __float2int_ru(float a) { return static_cast<int>(ceilf(a)); }
inline unsigned __float2uint_rn(float a) { return static_cast<unsigned>(rintf(max(a, 0.0F))); }
inline float __int2float_rn(int a) { return static_cast<float>(a); }
inline int __float_as_int(float a) { return __builtin_bit_cast(int, a); }
inline unsigned __float_as_uint(float a) { return __builtin_bit_cast(unsigned, a); }
inline float __int_as_float(int a) { return __builtin_bit_cast(float, a); }
inline float __uint_as_float(unsigned a) { return __builtin_bit_cast(float, a); }
inline int __popc(unsigned a) { return __builtin_popcount(a); }
inline int __clz(int a) { return a == 0 ? 32 : __builtin_clz(a); }
inline int __ffs(int a) { return __builtin_ffs(a); }
inline int __mul24(int a, int b) { return a * b; }
inline unsigned __umul24(unsigned a, unsigned b) { return a * b; }
inline unsigned __sad(int a, int b, unsigned c) { return abs(a - b) + c; }

// Blocks run on several threads, so these must be atomic here too. Each gives the old value.
template <typename T, typename Change> T kernelcam_atomically(T* address, Change change)
{
    T old;
    __atomic_load(address, &old, __ATOMIC_RELAXED);
    for (T next = change(old); !__atomic_compare_exchange(address, &old, &next, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);)
        next = change(old);
    return old;
}
#define KERNELCAM_ATOMIC(name, result) \
    template <typename T, typename V> T atomic##name(T* address, V given) \
    { return kernelcam_atomically(address, [value = static_cast<T>(given)](T old) -> T { return result; }); }
KERNELCAM_ATOMIC(Add, old + value) KERNELCAM_ATOMIC(Sub, old - value) KERNELCAM_ATOMIC(Exch, value)
KERNELCAM_ATOMIC(Min, min(old, value)) KERNELCAM_ATOMIC(Max, max(old, value))
KERNELCAM_ATOMIC(And, old & value) KERNELCAM_ATOMIC(Or, old | value) KERNELCAM_ATOMIC(Xor, old ^ value)
KERNELCAM_ATOMIC(Inc, old >= value ? 0 : old + 1) KERNELCAM_ATOMIC(Dec, old == 0 || old > value ? value : old - 1)
template <typename T, typename A, typename B> T atomicCAS(T* address, A expected, B value)
{
    return kernelcam_atomically(address, [=](T old) -> T { return old == static_cast<T>(expected) ? value : old; });
}

template <typename T> T kernelcam_argument(int index) { return *static_cast<T*>(kernelcam_call->arguments[index]); }

#define KERNELCAM_ENTRY(...) \
    extern "C" [[gnu::visibility("default")]] void kernelcam_run(const KernelcamCall* kernelcam_given, unsigned kernelcam_first, unsigned kernelcam_end) \
    { kernelcam_threads(kernelcam_given, kernelcam_first, kernelcam_end, [] { __VA_ARGS__; }); }
// clang-format on

template <typename Kernel>
void kernelcam_threads(const KernelcamCall* call, unsigned first, unsigned end, Kernel kernel)
{
    kernelcam_call = call;
    blockDim = {call->blockSize[0], call->blockSize[1]};
    gridDim = {call->gridSize[0], call->gridSize[1]};
    blockIdx = {call->block[0], call->block[1], 0};
    const unsigned width = call->blockSize[0];
    for (unsigned x = first % width, y = first / width; first != end; ++first) {
        threadIdx = {x, y, 0};
        kernel();
        x = x + 1 == width ? 0 : x + 1;
        y += x == 0 ? 1 : 0;
    }
}
