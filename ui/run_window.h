#pragma once

#include "cli/command_line.h"

namespace kernelcam {

// Shows the window until it is closed. Returns an exit status, or throws Error.
int runWindow(const CommandLine& line);

} // namespace kernelcam
