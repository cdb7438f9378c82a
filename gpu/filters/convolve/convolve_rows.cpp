#include "filters/convolve/convolve_rows.h"

// Highway compiles this file once for each SIMD target.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/convolve/convolve_rows.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace kernelcam::HWY_NAMESPACE {

#include "cpu/floats_inl.h"

namespace {

// The picture is filtered in columns, so that their rows, as floats, stay in the first-level cache. The fewer
// rows the weights have, the wider a column can be, and the better memory is read ahead.
constexpr int ringFloats = 7168;
constexpr int apron = 32;
static_assert(apron >= 3 * (maxMatrixSide / 2));

int columnBytesFor(const Convolution& convolution)
{
    return (ringFloats / (2 * convolution.reach.height + 1) - 2 * apron) / 384 * 384;
}

class Column {
public:
    Column(const Convolution& convolution, Plane input, Size size, int first)
        : convolution_(convolution), input_(input), size_(size), first_(first),
          ringRows_(2 * convolution.reach.height + 1), pitch_(columnBytesFor(convolution) + 2 * apron),
          bytes_(std::min(columnBytesFor(convolution), size.width * convolution.channels - first))
    {
    }

    void load(int y)
    {
        const int channels = convolution_.channels;
        const int reach = channels * convolution_.reach.width;
        const std::uint8_t* __restrict in = input_.row(reflect101(y, size_.height));
        float* __restrict out = rowOf(y);
        const int first = first_;
        for (int i = 0, count = bytes_; i < count; ++i)
            out[i] = in[first + i];
        const auto reflected = [&](int i) {
            const int shifted = first + i + apron * channels;
            return in[channels * reflect101(shifted / channels - apron, size_.width) + shifted % channels];
        };
        for (int i = 0; i < reach; ++i) {
            out[-1 - i] = reflected(-1 - i);
            out[bytes_ + i] = reflected(bytes_ + i);
        }
    }

    void filter(int y, std::uint8_t* __restrict out)
    {
        const int count = convolution_.count;
        std::array<const float*, maxMatrixSide * maxMatrixSide> starts;
        for (int tap = 0; tap < count; ++tap)
            starts[tap] =
                rowOf(y + convolution_.taps[tap].dy) + convolution_.channels * convolution_.taps[tap].dx;

        constexpr int together = 8; // This many independent sums are computed together.
        for (int x = 0; x < bytes_; x += together * floatLanes) {
            std::array<Floats, together> sums;
            for (Floats& sum : sums)
                sum = convolution_.offset;
            for (int tap = 0; tap < count; ++tap) {
                for (int i = 0; i < together; ++i)
                    sums[i] += convolution_.taps[tap].weight * loadFloats(starts[tap] + x + i * floatLanes);
            }
            // Adding 2^23 and taking it away again rounds to the nearest whole number.
            for (int i = 0; i < together && x + i * floatLanes < bytes_; ++i)
                storeFloats(smaller(larger(sums[i], 0), 255) + 0x1p23F - 0x1p23F, out + x + i * floatLanes);
        }
    }

private:
    float* rowOf(int y) { return ring_.data() + (y + ringRows_) % ringRows_ * pitch_ + apron; }

    const Convolution& convolution_;
    Plane input_;
    Size size_;
    int first_;
    int ringRows_;
    int pitch_;
    int bytes_;
    alignas(64) std::array<float, ringFloats> ring_{};
};

void convolveBand(const Convolution& convolution, const Job& job, int top, int bottom)
{
    const int reach = convolution.reach.height;
    for (int first = 0; first < job.size.width * convolution.channels; first += columnBytesFor(convolution)) {
        Column column(convolution, job.input(), job.size, first);
        for (int y = top - 2 * reach; y < bottom; ++y) {
            column.load(y + reach);
            if (y >= top)
                column.filter(y, job.output().work.row(y) + first);
        }
    }
}

} // namespace
} // namespace kernelcam::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kernelcam {

HWY_EXPORT(convolveBand);

void convolveRows(const Convolution& convolution, const Job& job, int top, int bottom)
{
    HWY_DYNAMIC_DISPATCH(convolveBand)(convolution, job, top, bottom);
}

} // namespace kernelcam
#endif
