// Finds the connected patches of a mask, measures them, and follows them from frame to frame.
#pragma once

#include "core/pass.h"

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

inline constexpr TableColumn blobXColumn{"x", 4};
inline constexpr TableColumn blobYColumn{"y", 4};
inline constexpr std::array blobColumns{&idColumn,    &blobXColumn,  &blobYColumn, &leftColumn, &topColumn,
                                        &widthColumn, &heightColumn, &areaColumn,  &speedColumn};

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

inline constexpr Param blobsReach{
    .key = "blobs.reach",
    .label = "Reach",
    .help = "A blob keeps its id if its centre is within this distance, plus half its longer side, of where "
            "it was heading.",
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

inline constexpr Param blobsOver{
    .key = "blobs.over",
    .label = "Draw over",
    .help = "The view on which the boxes are drawn.",
    .type = ParamType::Input,
    .initial = "source",
    .form = InputForm::Colour,
};

inline constexpr Quantity blobCount{"{:.0f} found"};

Filter blobsFilter();

} // namespace kernelcam
