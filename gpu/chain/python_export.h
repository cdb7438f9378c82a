#pragma once

#include "chain/chain.h"

namespace kernelcam {

// Returns a script that makes these views with OpenCV and NumPy. It calls the kernelcam package for the
// filters that OpenCV has no equivalent of.
std::string asPython(const Chain& chain, const Views& views);

} // namespace kernelcam
