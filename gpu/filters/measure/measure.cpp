#include "filters/measure/measure.h"

#include "core/explanation.h"
#include "core/filter.h"
#include "cpu/cpu_runner.h"
#include "filters/measure/measure_pass.h"
#include <cmath>
#include <fmt/format.h>

namespace kernelcam {
namespace {

Explanation explainMeasured(const Probe& probe)
{
    Explanation explanation;
    if (probe.input.layout.format == PixelFormat::Vectors) {
        const auto [u, v] = probe.input.planes[0].rowOf<Vector>(probe.at.y)[probe.at.x];
        explanation.lines.push_back(
            fmt::format("√({:.2f}² + {:.2f}²) = {:.2f} px", std::abs(u), std::abs(v), std::hypot(u, v)));
    } else {
        explanation.lines.push_back(fmt::format("{} = {}", probe.inputName, probe.level()));
    }
    Probe mask = probe;
    mask.input = probe.second;
    mask.takesGreyOfInput = true;
    const bool isCounted = probe.settings.text(measureWithin).empty() || mask.level() != 0;
    if (!isCounted)
        explanation.lines.push_back("is outside " + probe.secondName);
    else if (probe.table != nullptr)
        explanation.lines.push_back(fmt::format("is one of {} pixels", probe.table->at(0, 0)));
    explanation.lines.push_back(fmt::format("→ {}", probe.madeLevel(measureView)));
    return explanation;
}

} // namespace

Filter measureFilter()
{
    return {
        .name = "measure",
        .title = "Measure",
        .group = "Detect",
        .help = "Gives the mean, least and greatest level, or motion, in each frame.",
        .passes = {{
            .title = "Measure",
            .reads = {&measureInput, &measureWithin},
            .views = {&measureView, &measureTableView},
            .explain = explainMeasured,
            .makeCpuPass = onCpu<MeasurePass>,
            .makeCudaPass = KERNELCAM_CUDA_PASS(onGpu<MeasurePass>),
        }},
    };
}

} // namespace kernelcam
