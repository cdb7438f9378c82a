#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Text helpers that ignore the process's locale.
namespace kernelcam {

std::string lowerCase(std::string_view text);
std::string_view trimmed(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);

// The whole text as a finite number, with a decimal point or a decimal comma.
std::optional<double> parseNumber(std::string_view text);

// For a whole number. Throws UsageError, which names `what`, for a text such as 1,000, which could be 1 or
// 1000.
void refuseThousandsComma(std::string_view text, std::string_view what);

// The candidate that `word` is most likely a misspelling of, if any is close.
std::optional<std::string_view> nearestWord(std::string_view word,
                                            const std::vector<std::string_view>& candidates);

// Users' text made fit for a one-line message: in quotes, shortened, without control characters.
std::string inQuotes(std::string_view text);

} // namespace kernelcam
