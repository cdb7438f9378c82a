// Comes before every kernel, on both engines, in place of the standard headers.
#pragma once
#ifndef __CUDACC_RTC__
#pragma GCC system_header
#endif

// clang-format off
using int8_t = signed char;
using uint8_t = unsigned char;
using int16_t = short;
using uint16_t = unsigned short;
using int32_t = int;
using uint32_t = unsigned;
using int64_t = long long;
using uint64_t = unsigned long long;
using uchar = unsigned char;
using u_char = unsigned char;
using ushort = unsigned short;
using uint = unsigned;

// These come from the libraries with which people load and show their pictures.
using stbi_uc = unsigned char;
using png_byte = unsigned char;
using JSAMPLE = unsigned char;
using GLubyte = unsigned char;
using Npp8u = unsigned char;
using Uint8 = unsigned char;
enum { STBI_grey = 1, STBI_grey_alpha, STBI_rgb, STBI_rgb_alpha };

#define M_PI 3.14159265358979323846
#define M_PI_2 (M_PI / 2)
#define M_PI_4 (M_PI / 4)
#define M_E 2.71828182845904523536
#define M_SQRT2 1.41421356237309504880
#define CUDART_PI_F 3.141592654F
#define UCHAR_MAX 255
#define UINT8_MAX 255
#define SHRT_MAX 32767
#define USHRT_MAX 65535
#define UINT16_MAX 65535
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 4294967295U
#define FLT_MAX 3.402823466e38F
#define FLT_MIN 1.175494351e-38F
#define FLT_EPSILON 1.192092896e-7F
#define DBL_MAX 1.7976931348623157e308
#define INFINITY __int_as_float(0x7F800000)
#ifndef NULL
#define NULL 0
#endif

#undef assert
#define assert(condition) ((condition) ? void() : (printf("The assertion on line %d failed: %s\n", __LINE__, #condition), __trap()))

// Courses still show these, which newer cards have dropped.
#define __shfl(...) __shfl_sync(__activemask(), __VA_ARGS__)
#define __shfl_down(...) __shfl_down_sync(__activemask(), __VA_ARGS__)
#define __shfl_up(...) __shfl_up_sync(__activemask(), __VA_ARGS__)
#define __shfl_xor(...) __shfl_xor_sync(__activemask(), __VA_ARGS__)
#define __ballot(vote) __ballot_sync(__activemask(), vote)

namespace std {
using ::int8_t, ::uint8_t, ::int16_t, ::uint16_t, ::int32_t, ::uint32_t, ::int64_t, ::uint64_t, ::size_t, ::printf;
using ::abs, ::fabs, ::sqrt, ::sqrtf, ::pow, ::exp, ::log, ::log2, ::log10, ::sin, ::cos, ::tan, ::atan, ::atan2, ::asin, ::acos, ::tanh, ::hypot;
using ::floor, ::ceil, ::round, ::trunc, ::rint, ::lround, ::fmod, ::fmin, ::fmax, ::isnan;
template <typename T> __device__ constexpr T min(T a, T b) { return b < a ? b : a; }
template <typename T> __device__ constexpr T max(T a, T b) { return a < b ? b : a; }
template <typename T> __device__ constexpr T clamp(T value, T least, T most) { return value < least ? least : most < value ? most : value; }
template <typename T> __device__ void swap(T& a, T& b) { const T kept = a; a = b; b = kept; }
} // namespace std
// clang-format on
