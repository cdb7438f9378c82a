#include "filters/flow/flow.h"

#include "core/explanation.h"
#include "core/filter.h"
#include "cpu/cpu_runner.h"
#include "filters/flow/flow_plan.h"
#include "filters/flow/pictures_pass.h"

#include <fmt/format.h>

namespace kernelcam {
namespace {

Explanation explainColour(const Probe& probe)
{
    const auto [u, v] = probe.input.planes[0].rowOf<Vector>(probe.at.y)[probe.at.x];
    const float scale = 1 / probe.settings.real(flowScale);
    const Colour colour = wheelColour(u * scale, v * scale);
    return {{},
            {fmt::format("{:+.2f} px right", u), fmt::format("{:+.2f} px down", v),
             fmt::format("{:.2f} px at {:.0f}°", std::hypot(u, v), 360 * turnsOf(u, v)),
             fmt::format("→ R {} G {} B {}", colour.r, colour.g, colour.b)}};
}

} // namespace

FlowPlan FlowPlan::from(const Settings& settings, Size frame)
{
    constexpr int smallestSide = 12;
    const auto scaled = [](Size size, double share) {
        return Size{std::max(1, static_cast<int>(std::lround(size.width * share))),
                    std::max(1, static_cast<int>(std::lround(size.height * share)))};
    };
    FlowPlan plan{{Level(scaled(frame, settings.number(flowResolution) / 100))},
                  settings.whole(flowWarps),
                  settings.whole(flowIterations),
                  0.3F / settings.real(flowSmoothness) * theta};
    const int most = settings.whole(flowLevels) > 0 ? settings.whole(flowLevels) : mostFlowLevels;
    while (std::ssize(plan.levels) < most) {
        const Size next = scaled(plan.levels.back().size, settings.number(flowStep));
        if (std::min(next.width, next.height) < smallestSide)
            break;
        plan.levels.emplace_back(next);
    }
    return plan;
}

std::string explainFlowRefusal(Size size, std::size_t bytes)
{
    return fmt::format("The flow of a {}x{} picture needs {} MiB, and there is not that much room. Lower "
                       "flow.resolution, use a smaller picture, or close other programs.",
                       size.width, size.height, divideRoundingUp<std::size_t>(bytes, 1 << 20));
}

Assignments settingsOfQuality(const Settings& /*settings*/, const Value& quality)
{
    const auto& name = std::get<std::string>(quality);
    if (name == "custom")
        return {};
    Assignments edit;
    for (const Param* param :
         {&flowSmoothness, &flowLevels, &flowStep, &flowWarps, &flowIterations, &flowResolution})
        edit.push_back({param, defaultValue(*param)});
    if (name == "fast")
        edit.insert(edit.end(), {{&flowResolution, 50.0}, {&flowIterations, 10.0}});
    else if (name == "accurate")
        edit.insert(edit.end(), {{&flowStep, 0.8}, {&flowWarps, 5.0}});
    return edit;
}

Assignments leavesNamedQuality(const Settings& /*settings*/, const Value& /*value*/)
{
    return {{&flowQuality, std::string("custom")}};
}

Legend flowLegend(const Settings& settings)
{
    return {wheelColour, fmt::format("{:g} px", settings.number(flowScale))};
}

Filter flowFilter()
{
    return {
        .name = "flow",
        .title = "Flow",
        .group = "Flow",
        .help = "Finds where each pixel has moved since the last frame.",
        .passes = {{
                       .title = "Flow",
                       .reads = {&flowInput},
                       .params = {&flowQuality, &flowSmoothness, &flowLevels, &flowStep, &flowWarps,
                                  &flowIterations, &flowResolution},
                       .views = {&flowVectorsView},
                       .memory = Memory::LastFrame,
                       .makeCpuPass = makeCpuFlow,
                       .makeCudaPass = KERNELCAM_CUDA_PASS(makeCudaFlow),
                   },
                   {
                       .title = "Flow colours",
                       .reads = {&flowVectorsView},
                       .params = {&flowScale},
                       .views = {&flowView},
                       .explain = explainColour,
                       .makeCpuPass = onCpu<FlowColoursPass>,
                       .makeCudaPass = KERNELCAM_CUDA_PASS(onGpu<FlowColoursPass>),
                   },
                   {
                       .title = "Flow arrows",
                       .reads = {&flowVectorsView, &flowOver},
                       .params = {&flowArrowSpacing, &flowArrowGain},
                       .views = {&flowArrowsView},
                       .makeCpuPass = onCpu<FlowArrowsPass>,
                       .makeCudaPass = KERNELCAM_CUDA_PASS(onGpu<FlowArrowsPass>),
                   }},
        .views = {&flowView, &flowArrowsView, &flowVectorsView},
        .essentials = {&flowQuality, &flowScale},
        .costliest = {{"accurate", "quality=accurate"}},
    };
}

} // namespace kernelcam
