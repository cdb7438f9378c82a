#include "filters/edges/edges.h"

#include "filters/edges/blur.h"
#include "filters/edges/gradient.h"
#include "filters/ingest/ingest.h"

namespace kernelcam {
namespace {

bool fusedPassCovers(const Settings& settings, const Views& needed)
{
    return (contains(needed, blurredView) || contains(needed, sobelView)) && settings.isOn(engineFuse) &&
           Orientation::from(settings).changesNothing() &&
           settings.choice<BlurKind>(blurKind) == BlurKind::Classic &&
           settings.choice<GradientOperator>(sobelOperator) == GradientOperator::Sobel3;
}

} // namespace

Filter blurFilter()
{
    return {
        .title = "Blur",
        .params = {&blurKind, &blurSigma, &blurSize},
        .views = {&blurredView},
        .inputs = [](const Settings&) { return Views{&greyView}; },
        .makeCpuPass = makeCpuBlur,
        .makeCudaPass = KERNELCAM_CUDA_PASS(makeCudaBlur),
    };
}

Filter sobelFilter()
{
    return {
        .title = "Sobel",
        .params = {&sobelOperator, &sobelNorm, &sobelGain},
        .views = {&sobelView},
        .inputs = [](const Settings&) { return Views{&blurredView}; },
        .makeCpuPass = makeCpuSobel,
        .makeCudaPass = KERNELCAM_CUDA_PASS(makeCudaSobel),
    };
}

Filter fusedEdgesFilter()
{
    return {
        .title = "Edge chain",
        .params = {&engineFuse},
        .views = {&sourceView, &greyView, &blurredView, &sobelView},
        .standsIn = fusedPassCovers,
        .makeCpuPass = makeCpuFusedEdges,
        .makeCudaPass = KERNELCAM_CUDA_PASS(makeCudaFusedEdges),
    };
}

} // namespace kernelcam
