#pragma once

#include <string>
#include <vector>

namespace kernelcam {

// A program is a kernel's text, followed by the headers that it includes from beside its file. It is one
// text, so that what is stored, shown for consent and compiled is always the same. Each header starts with
// this mark and its name, on a line of their own.
inline constexpr std::string_view headerMark = "#pragma kernelcam header ";

struct SourceFile {
    std::string name; // It is empty for the kernel's own text.
    std::string text;
};

// The kernel's own text comes first.
std::vector<SourceFile> sourcesOf(std::string_view program);

// Tells whether this is the name of a header, with no folder in it.
bool isHeaderName(std::string_view name);

// Returns the names in all of a text's `#include "NAME"` lines that pass that test.
std::vector<std::string> headersNamedIn(std::string_view text);

struct Diagnostic {
    int line; // Lines are counted from 1.
    std::string message;
    std::string file{}; // This names a header. It is empty for the kernel's own text.

    bool operator==(const Diagnostic&) const = default;
};
using Diagnostics = std::vector<Diagnostic>;

// Writes each diagnostic as a line that reads "FILE:LINE: message".
std::string formatDiagnostics(const std::string& file, const Diagnostics& diagnostics);

} // namespace kernelcam
