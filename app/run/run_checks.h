#pragma once

#include "pipeline/pipeline.h"
#include "run/run_options.h"
#include "source/source_spec.h"

// The window and `process` both use these functions on their command lines.
namespace kernelcam {

// These mark the files that a source or a chain is read from, so that no output can replace them.
void claimInputs(const SourceSpec& source, FileClaims& claims);
void claimInputs(const Chain& chain, FileClaims& claims);

// Refuses outputs that cannot or must not be written, before any work is done.
// It gives the outputs their claims, and makes their folders.
void checkOutputsOf(RunOptions& options, const SourceSpec& source, const Views& views,
                    const std::shared_ptr<FileClaims>& claims);

// Returns a warning for each option that has no effect on this source.
std::vector<std::string> optionsWithoutEffect(const RunOptions& options, const SourceSpec& source,
                                              const Views& views);

// The message of this error names the source.
class SourceError : public Error {
public:
    using Error::Error;
};

// Throws the error that ended the source or the engine, if one did.
void rethrowFailure(const Pipeline& pipeline);

std::vector<Path> filesReadBy(const SourceSpec& source);

} // namespace kernelcam
