#include "filters/combine/combine.h"

#include "core/colour.h"
#include "core/explanation.h"
#include "core/filter.h"
#include "cpu/cpu_runner.h"
#include "filters/combine/combine_pass.h"
#include <fmt/format.h>

namespace kernelcam {
namespace {

bool isMasking(const Settings& settings)
{
    return settings.choice<Combination>(combineOperation) == Combination::Mask;
}

Explanation explainCombined(const Probe& probe)
{
    Probe second = probe;
    second.input = probe.second;
    const auto [b, g, r] = second.colour();
    const int other = isMasking(probe.settings) ? greyOf({b, g, r}) : g;
    const int level = combined(probe.settings.choice<Combination>(combineOperation), probe.level(), other,
                               BlendWeights::from(probe.settings));
    const bool isColour = probe.made(combineView).layout.format == PixelFormat::Bgr;
    return {{},
            {fmt::format("{} = {}", probe.inputName, probe.level()),
             fmt::format("{} = {}", probe.secondName, other), probe.settings.text(combineOperation),
             fmt::format("→ {}{}", isColour ? "G " : "", level)}};
}

std::string combinePython(const Settings& settings)
{
    if (isMasking(settings)) {
        return "one, other = $in, $with\n"
               "$out = cv2.copyTo(one, other if other.ndim == 2 else cv2.cvtColor(other, "
               "cv2.COLOR_BGR2GRAY))";
    }
    const std::string both =
        "one, other = $in, $with\n"
        "if one.ndim != other.ndim:\n"
        "    one, other = (np.dstack([part] * 3) if part.ndim == 2 else part for part in (one, other))\n";
    if (settings.choice<Combination>(combineOperation) == Combination::Blend)
        return both + fmt::format("$out = cv2.addWeighted(one, 1 - {0}, other, {0}, 0)",
                                  settings.text(combineShare));
    constexpr std::array functions{"bitwise_and", "bitwise_or", "bitwise_xor", "add", "subtract", "absdiff"};
    return both + fmt::format("$out = cv2.{}(one, other)",
                              functions.at(settings.choice<std::size_t>(combineOperation)));
}

} // namespace

std::string combineDetail(const Settings& settings)
{
    return fmt::format(": {} {}", settings.text(combineOperation), settings.text(combineWith));
}

PixelFormat formatOfCombined(const Settings& settings, std::span<const PixelFormat> inputs)
{
    return inputs[0] == PixelFormat::Bgr || isMasking(settings) ? inputs[0] : inputs[1];
}

Filter combineFilter()
{
    return {
        .name = "combine",
        .title = "Combine",
        .group = "Detect",
        .help = "Adds, subtracts, masks or blends two views.",
        .passes = {{
            .title = "Combine",
            .reads = {&combineInput, &combineWith},
            .params = {&combineOperation, &combineShare},
            .views = {&combineView},
            .explain = explainCombined,
            .python = combinePython,
            .makeCpuPass = onCpu<CombinePass>,
            .makeCudaPass = KERNELCAM_CUDA_PASS(onGpu<CombinePass>),
        }},
        .costliest = {{"blend", "operation=blend"}},
    };
}

} // namespace kernelcam
