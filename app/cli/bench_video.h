#pragma once

#include "bench/race.h"

namespace kernelcam {

Workload videoWorkload();

// Times a frame of H.264 through the decoder alone, the preset `people` alone, and the whole of `process`. On
// the CPU the median is the mean processor time, and on the GPU the mean time by the wall clock.
BenchResults raceVideo(Size size, const RaceTerms& terms);

} // namespace kernelcam
