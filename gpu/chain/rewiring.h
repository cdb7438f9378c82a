#pragma once

#include "chain/edit.h"

// A chain's order is only who reads whom. These change that as if the steps stood in a row. Each throws
// UsageError.
namespace kernelcam {

// The new step reads `after`, and the steps whose main input that was now read the new one.
Chain withStepInserted(const Chain& chain, const std::string& name, const Filter& filter,
                       const std::string& after);

// The copy has the same inputs and settings, and nothing reads it.
Chain withStepDuplicated(const Chain& chain, const std::string& name, const std::string& copyName);

// Returns the step that this one can change places with, which makes its main input, or null.
const Step* stepBefore(const Chain& chain, const Step& step);
Chain withStepMovedEarlier(const Chain& chain, const std::string& name);

} // namespace kernelcam
