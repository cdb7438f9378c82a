#pragma once

#include "core/runner.h"
#include "filters/combine/combine.h"
#include "filters/convert/convert_pass.h"
#include <utility>

namespace kernelcam {

template <Combination Operation> struct CombinedByte {
    KERNELCAM_HOST_DEVICE std::uint8_t operator()(std::uint8_t one, std::uint8_t other) const
    {
        return combined(Operation, one, other, {});
    }
};

// Both inputs are brought to the output's format, and are then combined byte by byte.
template <PassRunner Runner> class CombinePass final : public Pass {
public:
    void run(const Job& job) override
    {
        const Runner runner(job);
        const auto operation = job.settings.choice<Combination>(combineOperation);
        const PixelFormat format = formatOfCombined(
            job.settings, std::array{job.inputs[0].layout.format, job.inputs[1].layout.format});
        const ImageView second = operation == Combination::Mask
                                     ? converted<Runner>(job, job.inputs[1], PixelFormat::Grey, maskGrey_)
                                     : job.inputs[1];
        const ImageView one = converted<Runner>(job, job.inputs[0], format, repeated_);
        const ImageView other = converted<Runner>(job, second, format, repeated_);

        const Size bytes{one.layout.rowBytes(0), job.size.height};
        const BytePlane first{one.planes[0]};
        const BytePlane last{other.planes[0]};
        if (operation == Combination::Blend) {
            runner.mapByWords(bytes, job.output(), BlendWeights::from(job.settings), first, last);
            return;
        }
        const auto paintIfChosen = [&]<int... Each>(std::integer_sequence<int, Each...>) {
            ((static_cast<int>(operation) == Each
                  ? runner.map(bytes, job.output(), CombinedByte<static_cast<Combination>(Each)>{}, first,
                               last)
                  : void()),
             ...);
        };
        paintIfChosen(std::make_integer_sequence<int, static_cast<int>(Combination::Blend)>());
    }

private:
    typename Runner::Buffer maskGrey_;
    // This holds a grey input, repeated into three channels. At most one of the two inputs needs that.
    typename Runner::Buffer repeated_;
};

KERNELCAM_GPU_PASS(CombinePass)

} // namespace kernelcam
