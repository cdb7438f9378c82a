#pragma once

#include "user_code/reading/tokens.h"

#include <optional>

namespace kernelcam {

// Works out an expression of numbers as C++ does. Returns nothing if it holds anything else.
std::optional<double> evaluate(TokenSpan expression);

} // namespace kernelcam
