#pragma once

#include "source/source.h"

namespace kernelcam {

// Opens a video file, a take, or a stream's URL.
std::unique_ptr<Source> openVideo(const std::string& location, bool isStream, const SourceContext& context);

} // namespace kernelcam
