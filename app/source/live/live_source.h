#pragma once

#include "source/source.h"

namespace kernelcam {

// Reads a live stream on a thread of its own, so that each frame is stamped as it arrives, however slowly
// frames are taken. It measures the stream's rate, and passes over frames rather than fall behind. A frame
// may come from `source` as an undecoded JPEG, and is then decoded only if it is taken. A source that does
// not pace itself is returned as it is.
std::unique_ptr<Source> keptLive(std::unique_ptr<Source> source, const SourceContext& context);

} // namespace kernelcam
