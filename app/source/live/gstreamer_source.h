#pragma once

#include "source/source.h"

namespace kernelcam {

// `name` is "gst:PIPELINE". One without an appsink gets a converter and a sink added.
std::unique_ptr<Source> openGstreamer(const std::string& name, const SourceContext& context);

} // namespace kernelcam
