#pragma once

#include "pipeline/chain_overrides.h"
#include "run/run_options.h"
#include "source/source_spec.h"

namespace kernelcam {

// Holds the result of --preset, --add, --set and --views, once the chain that they change is known.
struct ChainFlags {
    Chain chain;
    Views views; // This is empty if the command line chooses no views.

    // If the source is a take, the flags change the take's chains and not the user's. `chain` is then the
    // first recorded chain that the flags fit.
    std::optional<ChainOverrides> takeChanges{};
};

// `start` is the default chain, or the one that the window remembers. Throws UsageError.
ChainFlags resolveChainFlags(const RunOptions& options, const SourceSpec& source, const Chain& start);

// Returns the steps whose code, or whose code's file, the command line itself gives. Such code is trusted.
std::vector<const Step*> stepsWithNamedCode(const RunOptions& options, const Chain& chain);

// Gives --table its tables, and the recording the table that --when names. Throws UsageError.
void resolveTableFlags(RunOptions& options, const Chain& chain);

// Returns the pictures whose vectors go into a .flo file. That is one for each step among `views` that has
// vectors, or else the chain's first such picture.
Views viewsWithVectors(const Chain& chain, const Views& views);

} // namespace kernelcam
