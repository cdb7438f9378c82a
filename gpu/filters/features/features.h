// These filters find ORB points (Rublee, Rabaud, Konolige and Bradski, 2011), and use them to find a flat
// object. The arithmetic uses whole numbers, or floats in a fixed order, so both engines give the same points
// and the same matches.
#pragma once

#include "core/pass.h"

namespace kernelcam {

inline constexpr View featuresView{
    .name = "features",
    .title = "Points",
    .help = "Each point as a circle that grows with its size, with a line at its angle.",
    .format = PixelFormat::Bgr};
inline constexpr View featuresTableView{
    .name = "table", .title = "Table", .help = "One row for each point.", .format = PixelFormat::Table};
inline constexpr std::array<TableColumn, 5> ownFeatureColumns{
    {{"x", 2}, {"y", 2}, {"size", 2}, {"angle", 2}, {"response", 8}}};
inline constexpr auto featureColumns = addressesOf(ownFeatureColumns);

inline constexpr View matchView{
    .name = "match",
    .title = "Outline",
    .help = "The reference's outline over the input, where it is found. Its top edge is amber.",
    .format = PixelFormat::Bgr};
inline constexpr View matchPointsView{
    .name = "points", .title = "Points", .help = featuresView.help, .format = PixelFormat::Bgr};
inline constexpr View matchPairsView{.name = "pairs",
                                     .title = "Pairs",
                                     .help = "The reference beside the input, with a line for each inlier.",
                                     .format = PixelFormat::Bgr,
                                     .isMontage = true};
inline constexpr View matchTableView{.name = "table",
                                     .title = "Table",
                                     .help = "One row for each frame in which the reference is found.",
                                     .format = PixelFormat::Table};
inline constexpr std::array<TableColumn, 9> ownMatchColumns{
    {{"inliers"}, {"x0", 2}, {"y0", 2}, {"x1", 2}, {"y1", 2}, {"x2", 2}, {"y2", 2}, {"x3", 2}, {"y3", 2}}};
inline constexpr auto matchColumns = addressesOf(ownMatchColumns);

constexpr Param pointCount(std::string_view key, std::string_view help)
{
    return {.key = key,
            .label = "Points",
            .help = help,
            .initial = 1000.0,
            .min = 10,
            .max = 5000,
            .scale = NumberScale::Logarithmic};
}

inline constexpr Param featuresInput = mainInput("features.input", InputForm::Colour);
inline constexpr Param featuresCount = pointCount("features.count", "The most points that are kept.");

inline constexpr Param matchInput = mainInput("match.input", InputForm::Colour);
inline constexpr Param matchCount =
    pointCount("match.count", "The most points that are kept, of the input and of the reference.");
inline constexpr Param matchReference{
    .key = "match.reference",
    .label = "Reference",
    .help = "An image of the flat thing to find, such as a book's cover. scene:match is the poster in that "
            "scene.",
    .type = ParamType::Picture,
    .initial = "",
};
inline constexpr Param matchRatio{
    .key = "match.ratio",
    .label = "Ratio test",
    .help = "A point is matched only if the distance to its best match is below this fraction of the "
            "distance to its second best.",
    .initial = 0.85,
    .min = 0.5,
    .max = 1,
    .decimals = 2,
    .unit = shareUnit,
};
inline constexpr Param matchInliers{
    .key = "match.inliers",
    .label = "Fewest inliers",
    .help = "The reference counts as found once this many matches agree on where it is.",
    .initial = 12.0,
    .min = 6,
    .max = 200,
    .scale = NumberScale::Logarithmic,
};

Filter featuresFilter();
Filter matchFilter();

} // namespace kernelcam
