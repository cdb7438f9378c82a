#pragma once

#include "painter/look.h"

class QWidget;

// The theme is dark and quiet, so that the pictures stand out.
namespace kernelcam {

void applyTheme();

// Give this every spin box and drop-down list that is made over and over, or each leaves about 1 KB behind.
void avoidStyleSheetLeak(QWidget& control);

} // namespace kernelcam
