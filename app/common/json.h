#pragma once

#include <nlohmann/json.hpp>

// These convert JSON to and from text. The library's parser and printer take long to compile, so only
// json.cpp uses them.
namespace kernelcam {

using Json = nlohmann::ordered_json;

// Throws Json::exception if the text is not JSON, and Error if it is nested too deeply.
Json parseJson(std::string_view text);

// Both end in a line break. File and device names need not be valid UTF-8, so wrong bytes are replaced.
std::string jsonText(const Json& json);
std::string jsonLine(const Json& json);

} // namespace kernelcam
