#pragma once

#include "desktop/presenting.h"

namespace kernelcam {

// The commands that belong to no one part of the window.
void addWindowCommands(Studio& studio, QWidget& window, ViewGrid& pictures, Presenting& presenting);

} // namespace kernelcam
