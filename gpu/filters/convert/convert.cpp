#include "filters/convert/convert.h"

#include "core/colour.h"
#include "core/explanation.h"
#include "core/filter.h"
#include "cpu/cpu_runner.h"
#include "filters/convert/convert_pass.h"
#include "filters/convert/explain_grey.h"

#include <fmt/format.h>

namespace kernelcam {

Explanation explainGreyOf(Colour colour)
{
    const auto [b, g, r] = colour;
    return {{},
            {fmt::format("0.299 × R {}", r), fmt::format("+ 0.587 × G {}", g),
             fmt::format("+ 0.114 × B {}", b), fmt::format("→ {}", greyOf({b, g, r}))}};
}

PassInfo greyConversion()
{
    return {
        .title = "To grey",
        .reads = {&greyInput},
        .views = {&madeGreyView},
        .explain = [](const Probe& probe) { return explainGreyOf(probe.colour()); },
        .python = [](const Settings&) { return std::string("$out = cv2.cvtColor($in, cv2.COLOR_BGR2GRAY)"); },
        .makeCpuPass = onCpu<ToGreyPass>,
        .makeCudaPass = KERNELCAM_CUDA_PASS(onGpu<ToGreyPass>),
    };
}

PassInfo colourConversion()
{
    return {
        .title = "To colour",
        .views = {&madeColourView},
        .makeCpuPass = onCpu<ToColourPass>,
        .makeCudaPass = KERNELCAM_CUDA_PASS(onGpu<ToColourPass>),
    };
}

Filter greyFilter()
{
    return {
        .name = "grey",
        .title = "Grey",
        .group = "Edges",
        .help = "Takes the brightness of a colour picture.",
        .passes = {greyConversion()},
    };
}

} // namespace kernelcam
