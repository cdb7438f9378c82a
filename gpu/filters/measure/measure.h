// This filter gives the mean, the least and the greatest value of a picture or of flow.
#pragma once

#include "core/pass.h"

namespace kernelcam {

inline constexpr View measureView{
    .name = "measure",
    .title = "Measured",
    .help = "The levels that are measured, and black outside the mask. Flow is shown as 16 times its length.",
};

inline constexpr View measureTableView{
    .name = "table",
    .title = "Table",
    .help = "One row for each frame.",
    .format = PixelFormat::Table,
};

// A picture's table has only the first four columns.
inline constexpr std::array<TableColumn, 6> ownMeasureColumns{
    {{"area"}, {"mean", 4}, {"min", 4}, {"max", 4}, {"u", 4}, {"v", 4}}};
inline constexpr auto measureColumns = addressesOf(ownMeasureColumns);

inline constexpr Param measureInput = mainInput("measure.input", InputForm::Numbers);

inline constexpr Param measureWithin{
    .key = "measure.within",
    .label = "Within",
    .help = "A mask. Only the pixels that are not black in it are measured. If this is empty, every pixel is "
            "measured.",
    .type = ParamType::Input,
    .initial = "",
    .form = InputForm::Grey,
};

inline constexpr Quantity measuredMean{"mean {:.2f}"};

Filter measureFilter();

} // namespace kernelcam
