#include "filters/edges/edges.h"

#include "core/filter.h"
#include "filters/edges/blur.h"
#include "filters/edges/explanations.h"
#include "filters/gradients/gradients.h"

#include <fmt/format.h>

namespace kernelcam {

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

std::string blurDetail(const Settings& settings)
{
    switch (settings.choice<BlurKind>(blurKind)) {
    case BlurKind::Gaussian: return fmt::format(", σ {:g}", settings.number(blurSigma));
    case BlurKind::Box: return fmt::format(", box {0}×{0}", 2 * blurRadiusOf(settings) + 1);
    case BlurKind::None: return ", off";
    case BlurKind::Classic: break;
    }
    return {};
}

std::string gradientDetail(const Settings& settings)
{
    constexpr std::array operators{"", ", 5×5", ", Scharr"};
    const double gain = settings.number(sobelGain);
    return operators.at(settings.choice<std::size_t>(sobelOperator)) +
           (gain == 1 ? "" : fmt::format(", gain {:g}", gain));
}

Filter blurFilter()
{
    return {
        .name = "blur",
        .title = "Blur",
        .group = "Edges",
        .help = "Smooths a picture with a Gaussian or a box.",
        .passes = {{
            .title = "Blur",
            .reads = {&blurInput},
            .params = {&blurKind, &blurSigma, &blurSize},
            .views = {&blurredView},
            .explain = explainBlur,
            .python = blurInPython,
            .makeCpuPass = makeCpuBlur,
            .makeCudaPass = KERNELCAM_CUDA_PASS(makeCudaBlur),
        }},
        .costliest = {{"gaussian-7", "kind=gaussian\nsize=7"},
                      {"gaussian-13", "kind=gaussian\nsigma=2"},
                      {"gaussian-61", "kind=gaussian\nsigma=10"},
                      {"box-7", "kind=box\nsize=7"},
                      {"box-63", "kind=box\nsize=63"}},
    };
}

Filter sobelFilter()
{
    return {
        .name = "sobel",
        .title = "Sobel",
        .group = "Edges",
        .help = "Finds how steeply a picture changes, and in which direction.",
        .passes = {{
                       .title = "Sobel",
                       .reads = {&sobelInput},
                       .params = {&sobelOperator, &sobelNorm, &sobelGain},
                       .views = {&sobelView},
                       .explain = explainSobel,
                       .python = [](const Settings& settings) { return magnitudeInPython(settings, "$out"); },
                       .makeCpuPass = makeCpuSobel,
                       .makeCudaPass = KERNELCAM_CUDA_PASS(makeCudaSobel),
                   },
                   gradientXPass(),
                   gradientYPass(),
                   directionPass()},
    };
}

} // namespace kernelcam
