#pragma once

#include "common/ffmpeg.h"

namespace kernelcam {

// Returns an interlaced picture without its combs, and any other as it is. The earlier field is kept. Each
// sample of the later one is held between its neighbours above and below, which keeps most of a still scene's
// detail. It looks at one picture alone, so a frame is the same however playback came to it.
av::Picture deinterlaced(av::Picture picture);

bool isInterlaced(const AVFrame& picture);

} // namespace kernelcam
