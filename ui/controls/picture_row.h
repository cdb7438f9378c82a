#pragma once

#include "controls/control_rows.h"
#include "controls/param_rows.h"

namespace kernelcam {

// Makes the row for a setting that is an image. The user cuts it out of the picture, or opens it from a file.
ParamRow makePictureRow(const RowCaption& caption, const Control& control, const ParamModels& models);

} // namespace kernelcam
