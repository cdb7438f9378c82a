#include "display/probing.h"

#include "engine/relevance.h"

#include <fmt/format.h>

namespace kernelcam {
namespace {

std::pair<const Settings&, const Output&> sideAt(const Result& result, Point at)
{
    if (result.comparison && at.x < result.comparison->wipe)
        return {result.comparison->settings, result.comparison->output};
    return {*result.settings, result.output};
}

bool isInside(const Result& result, Point at)
{
    return at.x >= 0 && at.y >= 0 && at.x < result.size().width && at.y < result.size().height;
}

} // namespace

std::string valueAt(const Result& result, const View& view, Point at)
{
    const Output& output = sideAt(result, at).second;
    const Image* numbers = view.numbers != nullptr ? output.find(*view.numbers) : nullptr;
    const Image* image = numbers != nullptr ? numbers : output.find(view);
    if (image == nullptr || !isInside(result, at))
        return {};
    const Plane plane = image->planes[0];
    if (image->layout.format == PixelFormat::Vectors) {
        const auto [u, v] = plane.rowOf<Vector>(at.y)[at.x];
        return fmt::format("u {:+.2f}  v {:+.2f}", u, v);
    }
    if (image->layout.format == PixelFormat::Grey)
        return std::to_string(plane.row(at.y)[at.x]);
    const auto [b, g, r] = plane.rowOf<Colour>(at.y)[at.x];
    return fmt::format("R {} G {} B {}", r, g, b);
}

std::vector<Explanation> explainAt(const Result& result, const Views& views, Point at)
{
    const auto side = sideAt(result, at);
    const Output& output = side.second;
    const Views needed = inputsBehind(side.first, views);
    if (!isInside(result, at) ||
        !std::ranges::all_of(needed, [&](const View* view) { return output.find(*view) != nullptr; }))
        return {};

    // A filter that chose a value for itself is explained with that value.
    Settings settings = side.first;
    for (const Readout& readout : output.report.readouts) {
        if (readout.param != nullptr)
            settings.set(*readout.param, readout.value);
    }
    const Probe probe{settings, at, result.size(),
                      [&](const View& view) -> ImageView { return *output.find(view); }};
    std::vector<Explanation> steps;
    for (const Filter* filter : stagesOf(settings, views)) {
        if (filter->explain != nullptr)
            steps.push_back(filter->explain(probe));
    }
    return steps;
}

} // namespace kernelcam
