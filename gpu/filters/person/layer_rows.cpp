#include "filters/person/layer_rows.h"
#include "core/between.h"
#include "cpu/simd.h"

// Highway compiles this file once for each SIMD target.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/person/layer_rows.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace kernelcam::HWY_NAMESPACE {

#include "cpu/floats_inl.h"
#include "filters/person/layers_inl.h"

namespace {

constexpr int blockVectors = channelBlock / floatLanes;

template <LayerKind Kind> KERNELCAM_FLATTEN void computeBlocks(const LayerCall call, int top, int bottom)
{
    constexpr int pixels = greater(8 / blockVectors, 1); // Eight sums keep a core's multipliers busy.
    for (int y = top; y < bottom; ++y) {
        for (int x = 0; x < call.layer.out.width; x += pixels) {
            for (int channel = 0; channel < call.layer.out.pitch; channel += channelBlock)
                LayerBlock<pixels, blockVectors>(call, {x, y}, channel).template compute<Kind>();
        }
    }
}

void computeMean(const LayerCall& call)
{
    const LayerShape in = call.layer.in;
    for (int channel = 0; channel < in.pitch; channel += floatLanes) {
        Floats total = 0;
        for (int y = 0; y < in.height; ++y) {
            Floats row = 0;
            for (int x = 0; x < in.width; ++x)
                row += loadFloats(call.in + (y * in.width + x) * in.pitch + channel);
            total += row;
        }
        storeFloats(total / static_cast<float>(in.width * in.height), call.out + channel);
    }
}

void computeRows(const LayerCall& call, int top, int bottom)
{
    switch (call.layer.kind) {
    case LayerKind::Convolution: computeBlocks<LayerKind::Convolution>(call, top, bottom); break;
    case LayerKind::Depthwise: computeBlocks<LayerKind::Depthwise>(call, top, bottom); break;
    case LayerKind::Enlargement: computeBlocks<LayerKind::Enlargement>(call, top, bottom); break;
    case LayerKind::Mean: computeMean(call); break;
    default: computeBlocks<LayerKind::Copy>(call, top, bottom);
    }
}

} // namespace
} // namespace kernelcam::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kernelcam {

HWY_EXPORT(computeRows);

void computeLayerRows(const LayerCall& call, int top, int bottom)
{
    HWY_DYNAMIC_DISPATCH(computeRows)(call, top, bottom);
}

} // namespace kernelcam
#endif
