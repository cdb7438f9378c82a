#pragma once

#include "source/video/demuxer.h"

namespace kernelcam {

// A take that has been re-encoded keeps its tag, but loses its events, and so is no take.
bool isTake(Demuxer& demuxer);
bool hasTakesTag(const Demuxer& demuxer);

// Reads a take's events without decoding its frames, until one passes the test.
bool anyCallInTake(Demuxer& demuxer, const std::function<bool(const RecordedCall&)>& test);

std::unique_ptr<Source> openTake(std::unique_ptr<Demuxer> demuxer, const SourceContext& context);

} // namespace kernelcam
