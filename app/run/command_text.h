#pragma once

#include "chain/chain.h"
#include "source/source.h"

namespace kernelcam {

// Returns a shell command that makes the same views of the same source. The command runs `process`, which
// unlike the window takes nothing from saved state. Any password is left out.
std::string commandFor(const SourceInfo& source, const Chain& chain, const Views& views);

} // namespace kernelcam
