#include "filters/threshold/threshold.h"

#include "core/explanation.h"
#include "core/filter.h"
#include "cpu/cpu_runner.h"
#include "filters/threshold/threshold_pass.h"

#include <fmt/format.h>

namespace kernelcam {
namespace {

Explanation explainThreshold(const Probe& probe)
{
    const int value = probe.level();
    const int level = probe.settings.whole(thresholdLevel);
    return {{},
            {fmt::format("{} = {}", probe.inputName, value),
             fmt::format("{} {} {}", value, value > level ? ">" : "≤", level),
             fmt::format("→ {}", whiteIf((value > level) != probe.settings.isOn(thresholdInvert)))}};
}

std::string thresholdPython(const Settings& settings)
{
    return fmt::format("$out = cv2.threshold($in, {}, 255, cv2.THRESH_BINARY{}{})[1]",
                       settings.whole(thresholdLevel), settings.isOn(thresholdInvert) ? "_INV" : "",
                       settings.isOn(thresholdAuto) ? " | cv2.THRESH_OTSU" : "");
}

} // namespace

std::string thresholdDetail(const Settings& settings)
{
    return settings.isOn(thresholdAuto) ? ", Otsu" : " at " + settings.text(thresholdLevel);
}

Filter thresholdFilter()
{
    return {
        .name = "threshold",
        .title = "Threshold",
        .group = "Edges",
        .help = "Makes white whatever is above a level, and the rest black.",
        .passes = {{
            .title = "Threshold",
            .reads = {&thresholdInput},
            .params = {&thresholdAuto, &thresholdLevel, &thresholdInvert},
            .views = {&thresholdView},
            .explain = explainThreshold,
            .python = thresholdPython,
            .makeCpuPass = onCpu<ThresholdPass>,
            .makeCudaPass = KERNELCAM_CUDA_PASS(onGpu<ThresholdPass>),
        }},
        .costliest = {{"otsu", "auto=true"}},
    };
}

} // namespace kernelcam
