#pragma once

#include "core/portable.h"

namespace kernelcam {

enum class Scalar : std::uint8_t { U8, I8, U16, I16, U32, I32, U64, I64, F32, F64 };

KERNELCAM_HOST_DEVICE constexpr int bytesOf(Scalar scalar)
{
    return scalar == Scalar::F32 ? 4 : scalar == Scalar::F64 ? 8 : 1 << (static_cast<int>(scalar) / 2);
}

KERNELCAM_HOST_DEVICE constexpr bool isReal(Scalar scalar)
{
    return scalar >= Scalar::F32;
}

// Calls `visit` with a zero of the scalar's C++ type.
template <typename Visit> KERNELCAM_HOST_DEVICE auto withTypeOf(Scalar scalar, Visit visit)
{
    switch (scalar) {
    case Scalar::I8: return visit(std::int8_t{});
    case Scalar::U16: return visit(std::uint16_t{});
    case Scalar::I16: return visit(std::int16_t{});
    case Scalar::U32: return visit(std::uint32_t{});
    case Scalar::I32: return visit(std::int32_t{});
    case Scalar::U64: return visit(std::uint64_t{});
    case Scalar::I64: return visit(std::int64_t{});
    case Scalar::F32: return visit(float{});
    case Scalar::F64: return visit(double{});
    case Scalar::U8: break;
    }
    return visit(std::uint8_t{});
}

// Says what a texture holds beyond its edges. The values are those of CUDA's address modes.
enum class TextureEdge : std::uint8_t { Wrap, Clamp, Mirror, Border };

// An element is what a pointer points to, such as a `float` or a `uchar4`.
struct Element {
    Scalar scalar = Scalar::U8;
    int components = 1;

    int bytes() const { return bytesOf(scalar) * components; }
    bool operator==(const Element&) const = default;
};

} // namespace kernelcam
