#include "filters/resize/resize.h"

#include "base/error.h"
#include "base/text.h"
#include "core/explanation.h"
#include "core/filter.h"
#include "cpu/cpu_runner.h"
#include "filters/resize/resize_pass.h"
#include "params/dimensions.h"

#include <fmt/format.h>

namespace kernelcam {
namespace {

Size sizeAskedFor(const Settings& settings, Size input)
{
    const std::string text = settings.text(resizeSize);
    if (const std::optional<RealSize> size = parseDimensions(text))
        return wholePixels(size->width, size->height);
    const double factor = parseNumber(text).value_or(1);
    return wholePixels(factor * input.width, factor * input.height);
}

bool isTooLarge(Size size)
{
    return greater(size.width, size.height) > maxFrameSide;
}

} // namespace

std::string normaliseResizeSize(std::string_view typed)
{
    const bool isPercentage = typed.ends_with('%');
    if (const std::optional<RealSize> size = isPercentage ? std::nullopt : parseDimensions(typed)) {
        if (!size->unit.empty())
            throw UsageError("Only a warp takes a unit.");
        return formatDimensions(*size);
    }
    const double factor =
        parseNumber(trimmed(typed.substr(0, typed.size() - (isPercentage ? 1 : 0)))).value_or(0) /
        (isPercentage ? 100 : 1);
    if (factor < 0.01 || factor > 16)
        throw UsageError("It is neither a size nor such a factor.");
    return formatValue(factor);
}

std::string resizeDetail(const Settings& settings)
{
    return (parseDimensions(settings.text(resizeSize)) ? ", " : ", × ") + settings.text(resizeSize);
}

Geometry geometryOfResized(const Settings& settings, const Geometry& input, const Pictures* /*pictures*/)
{
    Geometry resized = input;
    if (const Size size = sizeAskedFor(settings, input.size); !isTooLarge(size))
        resized.size = size;
    return resized;
}

std::string refusalToResize(const Settings& settings, Size input)
{
    const Size size = sizeAskedFor(settings, input);
    return isTooLarge(size) ? fmt::format("The resized picture would be {}x{}, and a side can have at most "
                                          "{} pixels. Lower its size.",
                                          size.width, size.height, maxFrameSide)
                            : "";
}

Filter resizeFilter()
{
    return {
        .name = "resize",
        .title = "Resize",
        .group = "Shape",
        .help = "Makes a view smaller or larger.",
        .passes = {{
            .title = "Resize",
            .reads = {&resizeInput},
            .params = {&resizeSize},
            .views = {&resizeView},
            .explain = [](const Probe& probe) { return explainResampling(probe, resizeView); },
            .makeCpuPass = onCpu<ResizePass>,
            .makeCudaPass = KERNELCAM_CUDA_PASS(onGpu<ResizePass>),
        }},
        .costliest = {{"0.7", "size=0.7"}, {"2", "size=2"}},
    };
}

} // namespace kernelcam
