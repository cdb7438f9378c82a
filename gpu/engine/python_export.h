#pragma once

#include "core/settings.h"
#include "core/view.h"

namespace kernelcam {

// A script that makes the same views with OpenCV and NumPy. It leaves out, and names, those that
// have no such form. Throws UsageError if that is all but the source.
std::string asOpenCvPython(const Settings& settings, const Views& views);

} // namespace kernelcam
