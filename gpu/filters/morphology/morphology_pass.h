#pragma once

#include "filters/convert/channels.h"
#include "filters/masks/growth.h"
#include "filters/masks/masks.h"
#include "filters/morphology/morphology.h"

namespace kernelcam {

template <PassRunner Runner> class MorphologyPass final : public Pass {
public:
    void run(const Job& job) override
    {
        if (job.inputs[0].layout.format == PixelFormat::Bits)
            filterMask(job);
        else
            channels_.forEachChannel(
                job, [&](Plane grey, const Target& output) { filterGrey(job, grey, output); });
    }

    void filterMask(const Job& job)
    {
        const Runner runner(job);
        const Footprint shape = footprintOf(job.settings);
        const Plane packed = job.output(packedMaskView).work;
        const BitMask result = packed ? BitMask::of(packed, job.size) : BitMask::in(buffers_[1], job.size);
        const auto [kept, taken] =
            compose(job, BitMask::of(job.input(), job.size), BitMask::in(buffers_[0], job.size), result,
                    [&](BitMask from, BitMask to, Grow what) { growMask(runner, from, to, shape, what); });
        if (taken)
            subtractMasks(runner, kept, *taken, result);
        if (const Target picture = job.output(morphologyView))
            unpackBits(runner, result, picture);
    }

    static void subtractMasks(const Runner& runner, BitMask kept, BitMask taken, BitMask result)
    {
        runner.forEach(result.grid(), [=] KERNELCAM_SHARED(int column, int y) {
            result.at(column, y) = kept.at(column, y) & ~taken.at(column, y);
        });
    }

    void filterGrey(const Job& job, Plane grey, const Target& output)
    {
        const Runner runner(job);
        const Footprint shape = footprintOf(job.settings);
        const auto difference =
            compose(job, grey, buffers_[0].plane(job.size, PixelFormat::Grey),
                    buffers_[1].plane(job.size, PixelFormat::Grey), [&](Plane from, Plane to, Grow what) {
                        growCells<GreyCells>(runner, from, to, job.size, shape, what);
                    });
        const Plane kept = difference.kept;
        const Plane taken = difference.taken.value_or(kept);
        const std::uint8_t subtracts = whiteIf(difference.taken.has_value());
        runner.paint(job.size, output, [=] KERNELCAM_SHARED(int x, int y) {
            return static_cast<std::uint8_t>(kept.row(y)[x] - (taken.row(y)[x] & subtracts));
        });
    }

private:
    template <typename Picture> struct Difference {
        Picture kept;
        // This is subtracted from `kept`. Without it, `kept` is the result, and is in `last`.
        std::optional<Picture> taken{};
    };

    // Every operation is one or two dilations or erosions, and perhaps a subtraction. That holds for masks
    // and for grey pictures alike.
    template <typename Picture, typename GrowOne>
    static Difference<Picture> compose(const Job& job, Picture input, Picture spare, Picture last,
                                       GrowOne grow)
    {
        const auto operation = job.settings.choice<Morph>(morphologyOperation);
        const bool erodesFirst =
            operation == Morph::Erode || operation == Morph::Open || operation == Morph::Tophat;
        const bool isSingle = operation == Morph::Erode || operation == Morph::Dilate;
        grow(input, isSingle ? last : spare, erodesFirst ? Grow::Dark : Grow::Light);
        if (!isSingle)
            grow(operation == Morph::Gradient ? input : spare, last, erodesFirst ? Grow::Light : Grow::Dark);
        switch (operation) {
        case Morph::Gradient: return {spare, last};
        case Morph::Tophat: return {input, last};
        case Morph::Blackhat: return {last, input};
        default: return {last};
        }
    }

    std::array<typename Runner::Buffer, 2> buffers_;
    ChannelSplitter<Runner> channels_;
};

KERNELCAM_GPU_PASS(MorphologyPass)

} // namespace kernelcam
