#pragma once

#include "cli/command_line.h"
#include "pipeline/pipeline.h"

class QImage;

// The statistics and the screenshot are reports. The same command is often run again, so a report replaces an
// earlier one without --overwrite, but no other file.
namespace kernelcam {

// Throws UsageError if a report would replace a file that it may not.
void checkReports(const CommandLine& line);

// Each does nothing unless it was asked for.
void writeStats(const CommandLine& line, Pipeline& pipeline);
void writeScreenshot(const CommandLine& line, QImage picture);

} // namespace kernelcam
