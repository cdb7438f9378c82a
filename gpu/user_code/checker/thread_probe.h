#pragma once

#include "core/explanation.h"

#include <memory>

namespace kernelcam {

// Explains a pixel of a user's kernel by the thread that stands at that place: its block and its warp, and
// what it reads. It gives nothing for a program that has not been analysed.
Explanation explainThread(const std::string& program, const Probe& probe);

// Starting a worker takes longer than tracing a block does. So the probe's worker is kept for as long as
// anyone holds the pointer that this function returns.
struct ProbeWorker;
std::shared_ptr<ProbeWorker> sharedProbeWorker();

} // namespace kernelcam
