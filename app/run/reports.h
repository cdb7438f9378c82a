#pragma once

#include "pipeline/pipeline.h"
#include "run/run_options.h"

class QImage;

// The statistics and the screenshot are reports. The same command is often run again, so a report replaces an
// earlier one without --overwrite, but no other file.
namespace kernelcam {

// Throws UsageError if a report would replace a file that it may not.
void checkReports(const RunOptions& options);

// Each does nothing unless it was asked for.
void writeStats(const RunOptions& options, Pipeline& pipeline);
void writeScreenshot(const RunOptions& options, QImage picture);

} // namespace kernelcam
