#pragma once

#include "cli/command_line.h"
#include "pipeline/pipeline_request.h"
#include "source/source_spec.h"

namespace kernelcam {

// One source of a `process` run, with the command line as it applies to that source.
struct BatchItem {
    CommandLine line;
    SourceSpec source;
    PipelineRequest request{};
};

struct Batch {
    std::vector<BatchItem> items{};
    std::size_t missing = 0; // The sources that could not be found. Each has been named in the log.
};

// Checks every source's chain and outputs before any work is done. Throws Error, although not for one
// missing source among several.
Batch planBatch(const CommandLine& line);

// Whether all the sources of a batch write to this one output, which only a table can take.
bool isSharedByBatch(const RecordingOptions& output);

} // namespace kernelcam
