#pragma once

#include "common/files.h"
#include "source/source.h"

namespace kernelcam {

// The images that a file, a folder or a %04d pattern stands for, with img2 before img10.
std::vector<Path> listStills(const Path& location);

// `fps` may be 0, for the default.
std::unique_ptr<Source> openStills(const Path& location, double fps, const SourceContext& context);

} // namespace kernelcam
