#pragma once

#include "cli/command_line.h"

// These commands need no window. Each returns an exit status, or throws Error.
namespace kernelcam {

int runProcess(const CommandLine& line);
int runCheck(const CommandLine& line);
int runDevices(const CommandLine& line);
int runParams(const CommandLine& line);
int runBench(const CommandLine& line);
int runDoctor(const CommandLine& line);

} // namespace kernelcam
