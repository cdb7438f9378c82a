#pragma once

#include <filesystem>
#include <string>

// These convert between a file's whole path, and the name under which a preset or a show holds it.
namespace kernelcam {

// Returns the whole path of a name that starts from `folder`, or from the current folder if that is empty. A
// name may also start with "~/".
std::string locateFile(const std::string& name, const std::filesystem::path& folder);

// Returns a name that locateFile() finds from `folder`, and that does not show where the user's home folder
// is.
std::string portableName(const std::filesystem::path& file, const std::filesystem::path& folder);

// Compares the two paths as they are written.
bool isWithin(const std::filesystem::path& file, const std::filesystem::path& folder);

} // namespace kernelcam
