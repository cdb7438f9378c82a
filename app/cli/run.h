#pragma once

#include "cli/command_line.h"
#include "pipeline/pipeline.h"
#include "source/source_spec.h"

// What the window and `process` do alike with their command lines.
namespace kernelcam {

// Refuses outputs that cannot or must not be written, before any work is done.
void checkOutputsOf(const CommandLine& line, const SourceSpec& source, const Views& views);

// Writes --stats, if it was asked for.
void writeStats(const CommandLine& line, Pipeline& pipeline);

// Throws the error that ended the source or the engine, if one did.
void rethrowFailure(const Pipeline& pipeline);

} // namespace kernelcam
