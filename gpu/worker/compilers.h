#pragma once

#include <string>

namespace kernelcam {

// Each compiles the files that protocol.h names, in the current folder. It returns an exit status, and has
// written any errors to standard error.
int compileForCpu();
int compileForGpu(const std::string& architecture, const std::string& function);

} // namespace kernelcam
