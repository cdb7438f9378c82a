#include "filters/registry.h"

#include "base/error.h"
#include "base/text.h"
#include "every_filter.h" // CMake writes this, to include filters/NAME/NAME.h for each NAME.

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace kernelcam {

const std::vector<Filter>& allFilters()
{
    // clang-format off
    static const std::vector<Filter> filters{
        ingestFilter(),
        greyFilter(),
        blurFilter(),
        sobelFilter(),
        thresholdFilter(),
        cannyFilter(),
        convolveFilter(),
        medianFilter(),
        swapFilter(),
        motionFilter(),
        flowFilter(),
        resizeFilter(),
        warpFilter(),
        pictureFilter(),
        personFilter(),
        keyFilter(),
        compositeFilter(),
        backdropFilter(),
        bilateralFilter(),
        claheFilter(),
        colourFilter(),
        rangeFilter(),
        channelFilter(),
        levelsFilter(),
        adaptiveFilter(),
        morphologyFilter(),
        combineFilter(),
        regionFilter(),
        blobsFilter(),
        zonesFilter(),
        linesFilter(),
        measureFilter(),
        featuresFilter(),
        matchFilter(),
        codeFilter(),
    };
    // clang-format on
    return filters;
}

const Filter& findFilter(std::string_view name)
{
    const std::string wanted = lowerCase(trimmed(name));
    std::vector<std::string_view> offered;
    for (const Filter& filter : allFilters()) {
        if (filter.name == (wanted == "gray" ? "grey" : wanted))
            return filter;
        if (!filter.readsFrame())
            offered.push_back(filter.name);
    }
    throw UsageError(
        fmt::format("There is no filter {}. Give one of {}.", inQuotes(name), fmt::join(offered, ", ")));
}

std::span<const PlanRewrite> allRewrites()
{
    static constexpr std::array rewrites{useFrameAsSource, fuseEdgeChain, packMasks};
    return rewrites;
}

const PassInfo& conversionTo(PixelFormat format)
{
    static const PassInfo toGrey = greyConversion();
    static const PassInfo toColour = colourConversion();
    return format == PixelFormat::Grey ? toGrey : toColour;
}

const PassInfo& fittingBy(const Mapping& mapping)
{
    static const PassInfo resizing = resizeFilter().passes.front();
    static const PassInfo warping = warpFilter().passes.front();
    return mapping == Mapping() ? resizing : warping;
}

const PassInfo& histogramPass()
{
    static const PassInfo pass = histogramCounting();
    return pass;
}

} // namespace kernelcam
