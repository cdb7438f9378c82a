#pragma once

#include "desktop/presenting.h"

namespace kernelcam {

// Adds the commands that belong to no single part of the window.
void addWindowCommands(Studio& studio, QWidget& window, ViewGrid& pictures, Presenting& presenting);

} // namespace kernelcam
