#pragma once

#include "source/video/demuxer.h"

namespace kernelcam {

// False for a take that has been re-encoded: that keeps the tag, and loses the events.
bool isTake(Demuxer& demuxer);

// Reads a take's events without decoding its frames, until one passes the test.
bool anyCallInTake(Demuxer& demuxer, const std::function<bool(const RecordedCall&)>& test);

std::unique_ptr<Source> openTake(std::unique_ptr<Demuxer> demuxer, const SourceContext& context);

} // namespace kernelcam
