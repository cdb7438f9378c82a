#pragma once

#include "cli/command_line.h"
#include "pipeline/retuning.h"
#include "source/source_spec.h"

namespace kernelcam {

// What --preset, --add, --set and --views come to, once the chain that they change is known.
struct ChainFlags {
    Chain chain;
    Views views; // Empty if the command line chooses none.

    // If the source is a take, the flags change its chains and not the user's. `chain` is then the first of
    // those that they fit, as it was recorded.
    std::optional<Retuning> takeChanges{};
};

// `start` is the default chain, or the one that the window remembers. Throws UsageError.
ChainFlags resolveChainFlags(const CommandLine& line, const SourceSpec& source, const Chain& start);

// The steps whose code, or whose code's file, the command line itself gives. Such code is trusted.
std::vector<const Step*> stepsWithNamedCode(const CommandLine& line, const Chain& chain);

// Gives --table its tables, and the recording the table that --when names. Throws UsageError.
void resolveTableFlags(CommandLine& line, const Chain& chain);

// The pictures whose vectors go into a .flo file: one for each step among `views` that has vectors, or else
// the first such picture of the chain.
Views viewsWithVectors(const Chain& chain, const Views& views);

} // namespace kernelcam
