#pragma once

#include "user_code/checker/findings.h"
#include "user_code/checker/trials.h"

namespace kernelcam {

// Puts what a trial found into words. A kind of finding is given once for each line.
void addFindings(const Trial& trial, const KernelFile& file, KernelFindings& findings);

// Returns the cost of each line of the kernel's own text, and adds any advice about those.
std::vector<LineCost> costsOf(const Trial& trial, KernelFindings& findings);

} // namespace kernelcam
