#pragma once

#include "source/video/demuxer.h"

namespace kernelcam {

// False for a take that has been re-encoded: that keeps the tag, and loses the events.
bool isTake(Demuxer& demuxer);

std::unique_ptr<Source> openTake(std::unique_ptr<Demuxer> demuxer, const SourceContext& context);

} // namespace kernelcam
