// Gives a kernel on the CPU the mathematical functions that CUDA has.
#pragma once
#pragma GCC system_header

// clang-format off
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
extern "C" double fma(double, double, double);
extern "C" long lrint(double);
extern "C" long lround(double);
extern "C" float modff(float, float*);
extern "C" float ldexpf(float, int);
extern "C" void* memcpy(void*, const void*, size_t);
extern "C" void* memset(void*, int, size_t);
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
inline double rsqrt(double a) { return 1 / sqrt(a); }
inline float sinpif(float a) { return static_cast<float>(sin(a * 3.14159265358979323846)); }
inline float cospif(float a) { return static_cast<float>(cos(a * 3.14159265358979323846)); }
inline float norm3df(float a, float b, float c) { return sqrtf(a * a + b * b + c * c); }
inline float __saturatef(float a) { return min(max(a, 0.0F), 1.0F); }
inline float saturate(float a) { return __saturatef(a); }
inline float __frcp_rn(float a) { return 1 / a; }
inline float __fadd_rn(float a, float b) { return a + b; }
inline float __fmul_rn(float a, float b) { return a * b; }
inline float __fdiv_rn(float a, float b) { return a / b; }
inline float fdividef(float a, float b) { return a / b; }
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
inline unsigned __float2uint_rz(float a) { return static_cast<unsigned>(max(a, 0.0F)); }
inline int __double2int_rn(double a) { return static_cast<int>(rint(a)); }
inline float __uint2float_rn(unsigned a) { return static_cast<float>(a); }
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
inline unsigned __usad(unsigned a, unsigned b, unsigned c) { return max(a, b) - min(a, b) + c; }
inline unsigned __sad(int a, int b, unsigned c) { return abs(a - b) + c; }
// clang-format on
