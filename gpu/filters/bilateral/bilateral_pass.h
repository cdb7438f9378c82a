#pragma once

#include "core/runner.h"
#include "filters/bilateral/bilateral.h"

#include <cmath>

namespace kernelcam {

// Gives a constant times 2 to a power, to within 0.4%. The constant does no harm, because only the ratios of
// weights matter. Unlike a table or the library's function, this can be vectorised: the scaled power is used
// as a float's bits, which is nearly right, and a parabola in the mantissa corrects it.
struct RoughPowerOfTwo {
    static constexpr float unit = 0x1p23F; // The power is given as (127 + power) * unit.

    // The power is kept above -60, because tiny floats are slow. GCC makes slower code if this is a constant.
    float least = (127 - 60) * unit;

    KERNELCAM_HOST_DEVICE float operator()(float scaledPower) const
    {
        const auto bits = static_cast<int>(greater(scaledPower, least));
        const float fromMiddle = std::bit_cast<float>((bits & 0x7FFFFF) | 0x3F800000) - 1.485F;
        return std::bit_cast<float>(bits) * (fromMiddle * fromMiddle + 4.03F);
    }
};

// Filters a run of pixels. `levels` has each channel's row after the last one's, as floats with a border.
template <int Channels, int Length> struct BilateralRun {
    Plane levels;
    Plane out;
    int channelPitch;
    int apron;        // This is the radius of the filter too.
    float byDistance; // These two turn a square into the logarithm of its weight, in RoughPowerOfTwo's unit.
    float byColour;
    RoughPowerOfTwo powerOfTwo{};

    KERNELCAM_HOST_DEVICE void operator()(int run, int y) const
    {
        const float* own = levels.rowOf<float>(y + apron) + run * Length + apron;
        float sums[Channels + 1][Length] = {};
        for (int dy = -apron; dy <= apron; ++dy) {
            const auto reach = static_cast<int>(sqrtf(static_cast<float>(apron * apron - dy * dy) + 0.5F));
            for (int dx = -reach; dx <= reach; ++dx) {
                const float* near = levels.rowOf<float>(y + apron + dy) + run * Length + apron + dx;
                const float nearness =
                    127 * RoughPowerOfTwo::unit + byDistance * static_cast<float>(dx * dx + dy * dy);
                for (int i = 0; i < Length; ++i) {
                    float difference = Channels == 1 ? near[i] - own[i] : fabsf(near[i] - own[i]);
                    for (int channel = 1; channel < Channels; ++channel)
                        difference +=
                            fabsf(near[channel * channelPitch + i] - own[channel * channelPitch + i]);
                    const float weight = powerOfTwo(nearness + byColour * difference * difference);
                    for (int channel = 0; channel < Channels; ++channel)
                        sums[channel][i] += weight * near[channel * channelPitch + i];
                    sums[Channels][i] += weight;
                }
            }
        }
        std::uint8_t* bytes = out.row(y) + Channels * run * Length;
        for (int i = 0; i < Length; ++i) {
            for (int channel = 0; channel < Channels; ++channel)
                bytes[Channels * i + channel] = roundToByte(sums[channel][i] / sums[Channels][i]);
        }
    }
};

template <PassRunner Runner> class BilateralPass final : public Pass {
public:
    void run(const Job& job) override { job.inputIsColour() ? filter<3>(job) : filter<1>(job); }

    template <int Channels> void filter(const Job& job)
    {
        constexpr int length = Runner::isGpu ? 1 : 64;
        const Runner runner(job);
        const Plane input = job.input();
        const Size size = job.size;
        const int radius = job.settings.whole(bilateralRadius);
        const int pitch = roundUp(size.width, length) + 2 * radius;
        const Plane levels = levels_.plane({Channels * pitch, size.height + 2 * radius}, PixelFormat::Float);
        runner.template forEachRun<length>(
            {pitch, size.height + 2 * radius}, [=] KERNELCAM_SHARED(int run, int y) {
                const std::uint8_t* row = input.row(reflect101(y - radius, size.height));
                float* out = levels.rowOf<float>(y);
                const auto copy = [&](auto columnOf) {
                    for (int x = run * length, end = lesser(x + length, pitch); x < end; ++x) {
                        for (int channel = 0; channel < Channels; ++channel)
                            out[channel * pitch + x] = row[Channels * columnOf(x - radius) + channel];
                    }
                };
                if (run * length >= radius && (run + 1) * length - radius <= size.width)
                    copy([](int x) { return x; });
                else
                    copy([&](int x) { return reflect101(x, size.width); });
            });

        // Single bytes must not cross the bus, so a result for the host is copied there afterwards.
        const Target output = job.output();
        const Plane out = output.work ? output.work : result_.plane(size, job.inputs[0].layout.format);
        const auto bySquare = [&](const Param& sigma) {
            return static_cast<float>(-0.5 * RoughPowerOfTwo::unit / std::log(2) /
                                      std::pow(job.settings.number(sigma), 2));
        };
        runner.template forEachRun<length>(
            size, BilateralRun<Channels, length>{levels, out, pitch, radius, bySquare(bilateralSigma),
                                                 bySquare(bilateralColourSigma)});
        if (output.mapped)
            runner.paint({Channels * size.width, size.height}, {{}, output.mapped},
                         [=] KERNELCAM_SHARED(int x, int y) { return out.row(y)[x]; });
    }

private:
    typename Runner::Buffer levels_;
    typename Runner::Buffer result_;
};

KERNELCAM_GPU_PASS(BilateralPass)

} // namespace kernelcam
