#pragma once

#include "chain/chain.h"
#include "source/source.h"

namespace kernelcam {

// A shell command that makes the same views of the same source. It runs `process`, which unlike
// the window takes nothing from saved state. It has no password in it.
std::string commandFor(const SourceInfo& source, const Chain& chain, const Views& views);

} // namespace kernelcam
