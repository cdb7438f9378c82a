#pragma once

#include "chain/chain.h"

namespace kernelcam {

// A script that makes these views with OpenCV and NumPy. It calls the kernelcam package for the filters to
// which OpenCV has no equal.
std::string asPython(const Chain& chain, const Views& views);

} // namespace kernelcam
