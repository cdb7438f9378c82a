#pragma once

#include "core/byte_rows.h"
#include "core/runner.h"
#include "filters/adaptive/adaptive.h"

#ifdef __CUDACC__
#include "cuda/box_sums.cuh"
#else
#include "cpu/box_sums.h"
#endif

namespace kernelcam {

struct AboveMean {
    float scale;
    int offset;
    std::uint8_t flip;

    KERNELCAM_HOST_DEVICE std::uint8_t operator()(int sum, int level) const
    {
        // Adding 2^23 rounds the mean, and leaves it in the lowest bits.
        const int mean = std::bit_cast<int>(static_cast<float>(sum) * scale + 0x1p23F) & 511;
        return whiteIf(level > mean - offset) ^ flip;
    }
};

template <PassRunner Runner> class AdaptivePass final : public Pass {
public:
    void run(const Job& job) override
    {
        // This many sums fill the CPU's vector registers, and rows have room for a multiple of it.
        constexpr int length = Runner::isGpu ? 1 : 64;
        const Runner runner(job);
        const Plane input = job.input();
        const Size size = job.size;
        const auto mean = LocalMean::from(job.settings);
        const AboveMean isAbove{mean.scale, job.settings.whole(adaptiveOffset),
                                whiteIf(job.settings.isOn(adaptiveInvert))};
        if (job.settings.choice<AdaptiveMethod>(adaptiveMethod) == AdaptiveMethod::Mean) {
            paintBoxSums(runner, ByteRows::of(job, Border::Replicate), mean.radius, job.output(), isAbove,
                         rowSums_);
            return;
        }

        // With the edge pixels repeated beforehand, the sums across need no test for the border.
        const Size wide{roundUp(size.width, length) + 2 * mean.radius, size.height};
        const Plane levels = levels_.plane({4 * wide.width, wide.height}, PixelFormat::Grey);
        const int radius = mean.radius;
        runner.template forEachRun<length>(wide, [=] KERNELCAM_SHARED(int run, int y) {
            const int first = run * length;
            float* out = levels.rowOf<float>(y);
            if (first >= radius && first + length - radius <= size.width) {
                for (int x = first; x < first + length; ++x)
                    out[x] = input.row(y)[x - radius];
            } else {
                for (int x = first; x < lesser(first + length, wide.width); ++x)
                    out[x] = input.row(y)[clamped(x - radius, 0, size.width - 1)];
            }
        });

        const Plane rowSums =
            rowSums_.plane({4 * roundUp(size.width, length), size.height}, PixelFormat::Grey);
        runner.template forEachRun<length>(size, [=] KERNELCAM_SHARED(int run, int y) {
            float sums[length];
            mean.across<length>(levels.rowOf<float>(y) + run * length, sums);
            for (int i = 0; i < length; ++i)
                rowSums.rowOf<float>(y)[run * length + i] = sums[i];
        });

        const Plane means = means_.plane(size, PixelFormat::Grey);
        runner.template forEachRun<length>(size, [=] KERNELCAM_SHARED(int run, int y) {
            float sums[length];
            mean.down<length>(
                [&](int dy) {
                    return rowSums.rowOf<float>(clamped(y + dy, 0, size.height - 1)) + run * length;
                },
                sums);
            std::uint8_t* out = means.row(y) + run * length;
            for (int i = 0; i < length; ++i)
                out[i] = roundToByte(sums[i] * mean.scale);
        });

        runner.paint(size, job.output(), [=] KERNELCAM_SHARED(int x, int y) {
            return static_cast<std::uint8_t>(whiteIf(input.row(y)[x] > means.row(y)[x] - isAbove.offset) ^
                                             isAbove.flip);
        });
    }

private:
    typename Runner::Buffer levels_;
    typename Runner::Buffer rowSums_;
    typename Runner::Buffer means_;
};

KERNELCAM_GPU_PASS(AdaptivePass)

} // namespace kernelcam
