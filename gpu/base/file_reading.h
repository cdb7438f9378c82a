#pragma once

#include "base/error.h"

#include <filesystem>
#include <string>

namespace kernelcam {

class FileExists : public Error {
public:
    using Error::Error;
};

// Throws Error, naming the file, the cause and a remedy. It throws FileExists if that is the cause.
[[noreturn]] void failOnFile(std::string_view verb, const std::filesystem::path& path, int errorNumber);

// Reads at most `limit` bytes from the start of a file. Throws Error.
std::string readFile(const std::filesystem::path& path, std::size_t limit);

// Does the same for a file that is a part of what was asked for, such as a preset. Throws UsageError.
std::string readNamedFile(const std::filesystem::path& path, std::size_t limit);

} // namespace kernelcam
