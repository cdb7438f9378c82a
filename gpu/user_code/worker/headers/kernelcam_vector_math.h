// Has arithmetic on vectors, for a kernel that includes the helper_math.h of NVIDIA's samples.
#pragma once

// clang-format off
#define KERNELCAM_EACH2(T, f) T{f(x), f(y)}
#define KERNELCAM_EACH3(T, f) T{f(x), f(y), f(z)}
#define KERNELCAM_EACH4(T, f) T{f(x), f(y), f(z), f(w)}
#define KERNELCAM_OF_BOTH(member) f(a.member, b.member)
#define KERNELCAM_SAME(member) value
#define KERNELCAM_OPERATOR(V, T, sign) \
    __device__ inline V operator sign(V a, V b) { return kernelcam_each(a, b, [](T p, T q) { return p sign q; }); } \
    __device__ inline V operator sign(V a, T b) { return a sign make_##V(b); } \
    __device__ inline V operator sign(T a, V b) { return make_##V(a) sign b; } \
    __device__ inline void operator sign##=(V& a, V b) { a = a sign b; } \
    __device__ inline void operator sign##=(V& a, T b) { a = a sign b; }
#define KERNELCAM_ARITHMETIC(V, T, count) \
    template <typename F> __device__ V kernelcam_each(V a, V b, F f) { return KERNELCAM_EACH##count(V, KERNELCAM_OF_BOTH); } \
    __device__ inline V make_##V(T value) { return KERNELCAM_EACH##count(V, KERNELCAM_SAME); } \
    KERNELCAM_OPERATOR(V, T, +) KERNELCAM_OPERATOR(V, T, -) KERNELCAM_OPERATOR(V, T, *) KERNELCAM_OPERATOR(V, T, /) \
    __device__ inline V operator-(V a) { return T(0) - a; } \
    __device__ inline V clamp(V a, V least, V most) { return kernelcam_each(kernelcam_each(a, least, [](T p, T q) { return p < q ? q : p; }), most, [](T p, T q) { return q < p ? q : p; }); } \
    __device__ inline V clamp(V a, T least, T most) { return clamp(a, make_##V(least), make_##V(most)); }
#define KERNELCAM_GEOMETRY(V, sum) \
    __device__ inline float dot(V a, V b) { const V p = a * b; return sum; } \
    __device__ inline float length(V a) { return sqrtf(dot(a, a)); } \
    __device__ inline V normalize(V a) { return a / length(a); } \
    __device__ inline V lerp(V a, V b, float share) { return a + share * (b - a); } \
    __device__ inline V fminf(V a, V b) { return kernelcam_each(a, b, [](float p, float q) { return fminf(p, q); }); } \
    __device__ inline V fmaxf(V a, V b) { return kernelcam_each(a, b, [](float p, float q) { return fmaxf(p, q); }); } \
    __device__ inline V fabs(V a) { return fmaxf(a, -a); }

KERNELCAM_ARITHMETIC(float2, float, 2) KERNELCAM_ARITHMETIC(float3, float, 3) KERNELCAM_ARITHMETIC(float4, float, 4)
KERNELCAM_ARITHMETIC(int2, int, 2) KERNELCAM_ARITHMETIC(int3, int, 3) KERNELCAM_ARITHMETIC(int4, int, 4)
KERNELCAM_GEOMETRY(float2, p.x + p.y) KERNELCAM_GEOMETRY(float3, p.x + p.y + p.z) KERNELCAM_GEOMETRY(float4, p.x + p.y + p.z + p.w)

__device__ inline float3 make_float3(float4 a) { return {a.x, a.y, a.z}; }
__device__ inline float4 make_float4(float3 a, float w = 0) { return {a.x, a.y, a.z, w}; }
__device__ inline float clamp(float a, float least, float most) { return fmaxf(least, fminf(a, most)); }
__device__ inline int clamp(int a, int least, int most) { return max(least, min(a, most)); }
__device__ inline float lerp(float a, float b, float share) { return a + share * (b - a); }
// clang-format on
