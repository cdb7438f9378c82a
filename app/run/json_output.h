#pragma once

#include "common/json.h"

#include <fmt/format.h>

namespace kernelcam {

inline void printJson(const Json& json)
{
    fmt::print("{}", jsonText(json));
}

inline double toThreeDecimals(double value)
{
    return std::round(value * 1000) / 1000;
}

} // namespace kernelcam
