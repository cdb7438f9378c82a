#pragma once

#include "common/files.h"
#include "source/source.h"

namespace kernelcam {

// `fps` may be 0, for the default.
std::unique_ptr<Source> openStills(const Path& location, double fps, const SourceContext& context);

} // namespace kernelcam
