#pragma once

#include "controls/control_rows.h"
#include "controls/param_rows.h"

namespace kernelcam {

// For a setting that is an image: it is cut out of the picture, or opened from a file.
ParamRow makePictureRow(const RowCaption& caption, const Control& control, Studio& studio);

} // namespace kernelcam
