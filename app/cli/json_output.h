#pragma once

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace kernelcam {

using Json = nlohmann::ordered_json;

// File and device names need not be valid UTF-8.
inline std::string jsonText(const Json& json)
{
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

inline void printJson(const Json& json)
{
    fmt::print("{}", jsonText(json));
}

inline double toThreeDecimals(double value)
{
    return std::round(value * 1000) / 1000;
}

} // namespace kernelcam
