#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>

// This is all that the engine asks of the operating system, apart from running the kernels that users write.
namespace kernelcam {

// Returns zeroed memory that starts at a page boundary. It comes straight from the system, because malloc
// would keep freed frames resident. Throws std::bad_alloc.
std::uint8_t* allocatePages(std::size_t bytes);
void releasePages(std::uint8_t* pages, std::size_t bytes);

// Returns how much more memory can be used without swapping, or reaching a container's limit.
std::size_t spareHostBytes();

// Tells whether this process was made by a fork, which leaves every other thread behind.
bool isForkedChild();

std::filesystem::path homeFolder();

// Returns the folder in which this user's programs keep their settings.
std::filesystem::path userSettingsFolder();

// Returns the folder for what this user's programs could fetch or make again.
std::filesystem::path userCacheFolder();

} // namespace kernelcam
