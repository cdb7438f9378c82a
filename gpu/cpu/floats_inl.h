// Floats is a vector with the operators of a single float, so that one formula serves a CPU's vector of
// pixels and a GPU's thread: see cuda/floats.cuh. A file that Highway compiles for each target includes this
// inside that target's namespace.

namespace hn = hwy::HWY_NAMESPACE;
using FloatTag = hn::CappedTag<float, 16>;
using ByteTag = hn::Rebind<std::uint8_t, FloatTag>;
using IntTag = hn::RebindToSigned<FloatTag>;

inline constexpr int floatLanes = hn::MaxLanes(FloatTag());

struct Floats {
    hn::Vec<FloatTag> lanes;

    Floats() = default;
    HWY_INLINE Floats(hn::Vec<FloatTag> vector) : lanes(vector) {}
    HWY_INLINE Floats(float value) : lanes(hn::Set(FloatTag(), value)) {}
};

struct Mask {
    hn::Mask<FloatTag> lanes;
};

// clang-format off
HWY_INLINE Floats operator+(Floats a, Floats b) { return hn::Add(a.lanes, b.lanes); }
HWY_INLINE Floats operator-(Floats a, Floats b) { return hn::Sub(a.lanes, b.lanes); }
HWY_INLINE Floats operator*(Floats a, Floats b) { return hn::Mul(a.lanes, b.lanes); }
HWY_INLINE Floats operator/(Floats a, Floats b) { return hn::Div(a.lanes, b.lanes); }
HWY_INLINE void operator+=(Floats& a, Floats b) { a = a + b; }
HWY_INLINE void operator-=(Floats& a, Floats b) { a = a - b; }
HWY_INLINE void operator*=(Floats& a, Floats b) { a = a * b; }
HWY_INLINE Mask operator<(Floats a, Floats b) { return {hn::Lt(a.lanes, b.lanes)}; }
HWY_INLINE Mask operator<=(Floats a, Floats b) { return {hn::Le(a.lanes, b.lanes)}; }
HWY_INLINE Mask operator>(Floats a, Floats b) { return b < a; }
HWY_INLINE Mask operator>=(Floats a, Floats b) { return b <= a; }
HWY_INLINE Mask operator==(Floats a, Floats b) { return {hn::Eq(a.lanes, b.lanes)}; }
HWY_INLINE Mask operator&&(Mask a, Mask b) { return {hn::And(a.lanes, b.lanes)}; }
HWY_INLINE Mask operator||(Mask a, Mask b) { return {hn::Or(a.lanes, b.lanes)}; }
HWY_INLINE Mask operator!(Mask a) { return {hn::Not(a.lanes)}; }
HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(FloatTag(), mask.lanes); }
HWY_INLINE Floats select(Mask mask, Floats yes, Floats no) { return hn::IfThenElse(mask.lanes, yes.lanes, no.lanes); }
HWY_INLINE Floats smaller(Floats a, Floats b) { return hn::Min(a.lanes, b.lanes); }
HWY_INLINE Floats larger(Floats a, Floats b) { return hn::Max(a.lanes, b.lanes); }
HWY_INLINE Floats multiplyAdd(Floats a, Floats b, Floats sum) { return hn::MulAdd(a.lanes, b.lanes, sum.lanes); }
HWY_INLINE Floats squareRoot(Floats a) { return hn::Sqrt(a.lanes); }
HWY_INLINE Floats loadFloats(const float* from) { return hn::LoadU(FloatTag(), from); }
HWY_INLINE void storeFloats(Floats values, float* to) { hn::StoreU(values.lanes, FloatTag(), to); }
// clang-format on

HWY_INLINE Floats loadFloats(const std::uint8_t* from)
{
    return hn::ConvertTo(FloatTag(), hn::PromoteTo(IntTag(), hn::LoadU(ByteTag(), from)));
}

// The values must be whole numbers.
HWY_INLINE void storeFloats(Floats values, std::uint8_t* to)
{
    hn::StoreU(hn::DemoteTo(ByteTag(), hn::ConvertTo(IntTag(), values.lanes)), ByteTag(), to);
}
