// Finds the connected patches of a mask, measures them, and follows them from frame to frame.
#pragma once

#include "core/pass.h"
#include "params/dimensions.h"

namespace kernelcam {

inline constexpr int maxBlobs = 10000;

inline constexpr View blobsView{
    .name = "blobs",
    .title = "Blobs",
    .help = "A box around each blob, and a cross at its centre, drawn over another view.",
    .format = PixelFormat::Bgr,
};

inline constexpr View blobsMaskView{
    .name = "mask",
    .title = "Mask",
    .help = "White in the blobs that are within the limits, and black elsewhere.",
};

inline constexpr View blobsMarksView{
    .name = "marks",
    .title = "Marks",
    .help = "The boxes and the crosses alone, in white on black.",
};

inline constexpr View blobsTableView{
    .name = "table",
    .title = "Table",
    .help = "A row for each blob.",
    .format = PixelFormat::Table,
};

inline constexpr std::array<TableColumn, 9> furtherBlobColumns{{{"vx", 4},
                                                                {"vy", 4},
                                                                {"length", 4},
                                                                {"breadth", 4},
                                                                {"angle", 2},
                                                                {"perimeter", 4},
                                                                {"circularity", 4},
                                                                {"corners"},
                                                                {"hidden"}}};

// An area in pixels is a whole number, and one in a real unit is not.
constexpr auto blobColumnsWith(const TableColumn& area)
{
    std::array<const TableColumn*, 19> all{&idColumn,    &xColumn,      &yColumn, &leftColumn, &topColumn,
                                           &widthColumn, &heightColumn, &area,    &speedColumn};
    std::ranges::copy(addressesOf(furtherBlobColumns), all.begin() + 9);
    all.back() = &unitColumn;
    return all;
}

inline constexpr Param blobsInput{
    .key = "blobs.input",
    .label = "Input",
    .help = "The mask in which blobs are found. Only pixels of 255 count, so the grey of a shadow does not.",
    .type = ParamType::Input,
    .initial = "source",
    .form = InputForm::Grey,
};

inline constexpr Param blobsArea{
    .key = "blobs.area",
    .label = "Area",
    .help = "How many pixels a blob may have. Write 100.. for at least 100.",
    .type = ParamType::Range,
    .initial = "1..67108864",
    .max = maxFrameSide * maxFrameSide,
    .scale = NumberScale::Logarithmic,
    .unit = "px",
    .limitsArea = true,
};

inline constexpr Param blobsAspect{
    .key = "blobs.aspect",
    .label = "Width / height",
    .help = "The shape of a blob's box: 1 is a square, and a person who stands is near 0.4. A ratio below "
            "0.1 counts as 0.1, and one above 10 as 10.",
    .type = ParamType::Range,
    .initial = "0.1..10",
    .min = 0.1,
    .max = 10,
    .decimals = 2,
    .scale = NumberScale::Logarithmic,
};

inline constexpr Param blobsFill{
    .key = "blobs.fill",
    .label = "Fill",
    .help = "How much of its box a blob covers: a disc covers 79%, and a frame or a grid very little.",
    .type = ParamType::Range,
    .initial = "0..100",
    .max = 100,
    .unit = "%",
};

inline constexpr Param blobsCircularity{
    .key = "blobs.circularity",
    .label = "Circularity",
    .help = "A disc has 1, a square about 0.8, and a triangle about 0.6.",
    .type = ParamType::Range,
    .initial = "0..1",
    .max = 1,
    .decimals = 2,
};

inline constexpr Param blobsCorners{
    .key = "blobs.corners",
    .label = "Corners",
    .help = "How many corners a blob's outline has. A disc has about 8, and over 20 count as 20.",
    .type = ParamType::Range,
    .initial = "0..20",
    .max = 20,
};

inline constexpr Param blobsLength{
    .key = "blobs.length",
    .label = "Length",
    .help = "The longer side of the smallest box around a blob, at any angle.",
    .type = ParamType::Range,
    .initial = "0..12000",
    .max = 12000,
    .decimals = 1,
    .scale = NumberScale::Quadratic,
    .unit = "px",
};

inline constexpr Param blobsBreadth{
    .key = "blobs.breadth",
    .label = "Breadth",
    .help = "The shorter side of that box.",
    .type = ParamType::Range,
    .initial = "0..12000",
    .max = 12000,
    .decimals = 1,
    .scale = NumberScale::Quadratic,
    .unit = "px",
};

inline constexpr Param blobsSplit{
    .key = "blobs.split",
    .label = "Part what touches",
    .help = "Cuts round things that touch apart, at the necks between them.",
    .type = ParamType::Switch,
    .initial = false,
};

inline constexpr Param blobsCoast{
    .key = "blobs.coast",
    .label = "Follow through merges",
    .help =
        "While several things are one blob, each still has a row, at the place where it is thought to be.",
    .type = ParamType::Switch,
    .initial = false,
};

inline constexpr Param blobsLooks{
    .key = "blobs.looks",
    .label = "Tell apart by",
    .help = "The view whose colours settle who is who, when things that were one blob part.",
    .type = ParamType::Input,
    .initial = "source",
    .appliesWhen = {&blobsCoast, switchedOn},
    .form = InputForm::Colour,
};

inline constexpr Param blobsScale{
    .key = "blobs.scale",
    .label = "One pixel is",
    .help = "The real length of a pixel. Without it, a warp that has a real size gives the unit. Limits stay "
            "in pixels.",
    .type = ParamType::PixelLength,
    .initial = "",
};

inline constexpr Param blobsReach{
    .key = "blobs.reach",
    .label = "Reach",
    .help = "A blob never keeps its id if its centre is further than this, plus half its longer side, from "
            "where it was heading.",
    .initial = 50.0,
    .max = 1000,
    .scale = NumberScale::Quadratic,
    .unit = "px",
};

inline constexpr Param blobsSmoothing{
    .key = "blobs.smoothing",
    .label = "Smooth speeds over",
    .help = "Steadies the speed of something whose outline changes, as a walker's does.",
    .initial = 0.0,
    .max = 5,
    .decimals = 1,
    .unit = "s",
    .zeroMeans = "off",
};

inline constexpr Param blobsTrail{
    .key = "blobs.trail",
    .label = "Trails",
    .help = "Draws where each blob has been for this long.",
    .initial = 0.0,
    .max = 10,
    .decimals = 1,
    .unit = "s",
    .zeroMeans = "off",
};

inline constexpr Param blobsOver{
    .key = "blobs.over",
    .label = "Draw over",
    .help = "The view on which the boxes are drawn.",
    .type = ParamType::Input,
    .initial = "source",
    .form = InputForm::Colour,
};

inline constexpr Quantity blobCount{"{:.0f} found"};

StepStatus tooManyBlobs();

Filter blobsFilter();

} // namespace kernelcam
