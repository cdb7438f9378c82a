#include "filters/edges/edges.h"

#include "filters/edges/blur.h"
#include "filters/edges/edge_lessons.h"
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

Assignments leavesClassicBlur(const Settings& settings, const Value& /*value*/)
{
    if (settings.choice<BlurKind>(blurKind) != BlurKind::Classic)
        return {};
    return {{&blurKind, std::string("gaussian")}};
}

bool boxHasItsOwnSize(const Settings& settings)
{
    return settings.choice<BlurKind>(blurKind) == BlurKind::Box && settings.number(blurSize) > 0;
}

Filter blurFilter()
{
    return {
        .title = "Blur",
        .params = {&blurKind, &blurSigma, &blurSize},
        .views = {&blurredView},
        .inputs = [](const Settings&) { return Views{&greyView}; },
        .explain = explainBlur,
        .python = blurInPython,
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
        .workspaces = {{"Edges", {&sourceView, &greyView, &blurredView, &sobelView}}},
        .inputs = [](const Settings&) { return Views{&blurredView}; },
        .explain = explainSobel,
        .python = [](const Settings& settings) { return magnitudeInPython(settings, "sobel"); },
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
