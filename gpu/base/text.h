#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// These text helpers ignore the process's locale.
namespace kernelcam {

std::string lowerCase(std::string_view text);
std::string_view trimmed(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);

// Reads the whole text as a finite number, with a decimal point or a decimal comma.
std::optional<double> parseNumber(std::string_view text);

// Throws UsageError, which names `what`, if a whole number is written like 1,000. That could mean 1 or 1000.
void refuseThousandsComma(std::string_view text, std::string_view what);

// Returns the candidate that `word` is most likely a misspelling of, if any is close.
std::optional<std::string_view> nearestWord(std::string_view word,
                                            const std::vector<std::string_view>& candidates);

// Makes users' text fit for a one-line message, by quoting it, shortening it and removing control characters.
std::string inQuotes(std::string_view text);

} // namespace kernelcam
