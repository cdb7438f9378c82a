#pragma once

#include "cli/command_line.h"
#include "pipeline/pipeline_request.h"
#include "source/source_spec.h"

namespace kernelcam {

// An item is one source of a `process` run, with the command line as it applies to that source.
struct BatchItem {
    CommandLine line;
    SourceSpec source;
    PipelineRequest request{};
};

struct Batch {
    std::vector<BatchItem> items{};
    std::size_t missing = 0; // This many sources could not be found. Each has been named in the log.
};

// Checks every source's chain and outputs before any work is done. Throws Error, although not for one
// missing source among several.
Batch planBatch(const CommandLine& line);

// Tells whether all the sources of a batch write to this one output. Only a table allows that.
bool isSharedByBatch(const RecordingOptions& output);

} // namespace kernelcam
