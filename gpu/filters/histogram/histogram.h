#pragma once

#include "core/pass.h"

namespace kernelcam {

// Makes no view, and reports the histogram of the plane that it reads.
PassInfo histogramCounting();

} // namespace kernelcam
