#pragma once

#include <span>
#include <string>

namespace kernelcam {

// Each compiles the files that protocol.h names, in the current folder. It returns an exit status, and has
// written any errors to standard error.
int compileForCpu(bool isTraced);
int compileForGpu(const std::string& architecture, std::span<const std::string> functions);

} // namespace kernelcam
