#include "filters/threshold/threshold.h"

#include "core/explanation.h"
#include "filters/canny/canny.h"
#include "filters/edges/edges.h"
#include "filters/ingest/ingest.h"

#include <fmt/format.h>

namespace kernelcam {
namespace {

Explanation explainThreshold(const Probe& probe)
{
    const View& input = *thresholdedView(probe.settings);
    const int value = probe.level(input);
    const int level = probe.settings.whole(thresholdLevel);
    return {&thresholdView,
            {},
            {fmt::format("{} = {}", input.name, value),
             fmt::format("{} {} {}", value, value > level ? ">" : "≤", level),
             fmt::format("→ {}", value > level ? 255 : 0)}};
}

std::string thresholdPython(const Settings& settings)
{
    return fmt::format("threshold = cv2.threshold({}, {}, 255, cv2.THRESH_BINARY{})[1]",
                       thresholdedView(settings)->name, settings.whole(thresholdLevel),
                       settings.isOn(thresholdAuto) ? " | cv2.THRESH_OTSU" : "");
}

} // namespace

const View* thresholdedView(const Settings& settings)
{
    return std::array{&greyView, &blurredView, &sobelView}.at(settings.choice<std::size_t>(thresholdInput));
}

Filter thresholdFilter()
{
    return {
        .title = "Threshold",
        .params = {&thresholdInput, &thresholdAuto, &thresholdLevel},
        .views = {&thresholdView},
        .workspaces = {{"Thresholds", {&sourceView, &sobelView, &thresholdView, &cannyView}}},
        .inputs = [](const Settings& settings) { return Views{thresholdedView(settings)}; },
        .explain = explainThreshold,
        .python = thresholdPython,
        .makeCpuPass = makeCpuThreshold,
        .makeCudaPass = KERNELCAM_CUDA_PASS(makeCudaThreshold),
    };
}

} // namespace kernelcam
