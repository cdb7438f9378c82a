#include "filters/convolve/convolve_rows.h"

#include <cmath>

// Highway compiles this file once for each SIMD target.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/convolve/convolve_rows.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace kernelcam::HWY_NAMESPACE {

namespace {

namespace hn = hwy::HWY_NAMESPACE;

// The picture is filtered in columns, so that their rows, as wider numbers, stay in the first-level cache.
// The fewer rows the weights have, the wider a column can be, and the better memory is read ahead.
constexpr int ringBytes = 28 << 10;
constexpr int apron = 32;
static_assert(apron >= 3 * (maxMatrixSide / 2));

// Whole weights give exact sums, which are therefore the same in 16 bits as in floats, if they fit.
bool fitsShorts(const Convolution& convolution)
{
    float most = std::abs(convolution.offset);
    bool isWhole = convolution.offset == std::trunc(convolution.offset);
    for (const auto& tap : std::span(convolution.taps).first(convolution.count)) {
        most += 255 * std::abs(tap.weight);
        isWhole = isWhole && tap.weight == std::trunc(tap.weight);
    }
    return isWhole && most <= INT16_MAX;
}

template <typename Level> class Column {
public:
    static constexpr int ringLevels = ringBytes / sizeof(Level);

    static int columnBytesFor(const Convolution& convolution)
    {
        return (ringLevels / (2 * convolution.reach.height + 1) - 2 * apron) / 384 * 384;
    }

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
        Level* __restrict out = rowOf(y);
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
        std::array<const Level*, maxMatrixSide * maxMatrixSide> starts;
        for (int tap = 0; tap < count; ++tap)
            starts[tap] =
                rowOf(y + convolution_.taps[tap].dy) + convolution_.channels * convolution_.taps[tap].dx;

        const hn::CappedTag<Level, 16> d;
        const hn::Rebind<std::uint8_t, decltype(d)> bytes;
        const auto lanes = static_cast<int>(hn::Lanes(d));
        constexpr int together = 8; // This many independent sums are computed together.
        for (int x = 0, end = bytes_; x < end; x += together * lanes) {
            hn::Vec<decltype(d)> sums[together]; // On ARM, a std::array cannot construct vectors.
            for (auto& sum : sums)
                sum = hn::Set(d, static_cast<Level>(convolution_.offset));
            for (int tap = 0; tap < count; ++tap) {
                const auto weight = hn::Set(d, static_cast<Level>(convolution_.taps[tap].weight));
                for (int i = 0; i < together; ++i)
                    sums[i] = sums[i] + weight * hn::LoadU(d, starts[tap] + x + i * lanes);
            }
            for (int i = 0; i < together && x + i * lanes < end; ++i) {
                // Narrowing stops at 0. In Highway 1.0 it stops at 255 only for numbers that fit in 16 bits.
                const auto level = hn::Min(sums[i], hn::Set(d, 255));
                if constexpr (std::is_integral_v<Level>)
                    hn::StoreU(hn::DemoteTo(bytes, level), bytes, out + x + i * lanes);
                else
                    hn::StoreU(hn::DemoteTo(bytes, hn::NearestInt(level)), bytes, out + x + i * lanes);
            }
        }
    }

private:
    Level* rowOf(int y) { return ring_.data() + (y + ringRows_) % ringRows_ * pitch_ + apron; }

    const Convolution& convolution_;
    Plane input_;
    Size size_;
    int first_;
    int ringRows_;
    int pitch_;
    int bytes_;
    alignas(64) std::array<Level, ringLevels> ring_{};
};

template <typename Level>
void convolveColumns(const Convolution& convolution, const Job& job, int top, int bottom)
{
    const int reach = convolution.reach.height;
    for (int first = 0; first < job.size.width * convolution.channels;
         first += Column<Level>::columnBytesFor(convolution)) {
        Column<Level> column(convolution, job.input(), job.size, first);
        for (int y = top - 2 * reach; y < bottom; ++y) {
            column.load(y + reach);
            if (y >= top)
                column.filter(y, job.output().work.row(y) + first);
        }
    }
}

void convolveBand(const Convolution& convolution, const Job& job, int top, int bottom)
{
    if (fitsShorts(convolution))
        convolveColumns<std::int16_t>(convolution, job, top, bottom);
    else
        convolveColumns<float>(convolution, job, top, bottom);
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
