#pragma once

#include <filesystem>

// These folders hold the user's files, by the XDG conventions. They may not exist yet.
namespace kernelcam {

std::filesystem::path logFile();
std::filesystem::path videosFolder();
std::filesystem::path picturesFolder();

} // namespace kernelcam
