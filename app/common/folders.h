#pragma once

#include <filesystem>

// Where the user's things go, by the XDG conventions. None of them need exist yet.
namespace kernelcam {

std::filesystem::path logFile();
std::filesystem::path videosFolder();
std::filesystem::path picturesFolder();

} // namespace kernelcam
