#pragma once

#include "support/requirements.h"

#include <cstdlib>
#include <filesystem>

namespace kernelcam::test {

// This is absolute, because tests move to folders of their own. It is empty without KERNELCAM_TEST_DATA.
inline const std::filesystem::path testDataFolder = [] {
    const char* folder = std::getenv("KERNELCAM_TEST_DATA");
    return folder == nullptr || *folder == '\0' ? std::filesystem::path() : std::filesystem::absolute(folder);
}();

inline std::filesystem::path testData(const std::string& name)
{
    return testDataFolder / name;
}

// The photographs in Debian's opencv-doc.
inline const std::filesystem::path photographs = "/usr/share/doc/opencv-doc/examples/data";

#define SKIP_WITHOUT_PHOTOGRAPHS()                                                                           \
    if (!std::filesystem::exists(photographs / "smarties.png"))                                              \
    SKIP_FOR_LACK_OF("data", "The package opencv-doc is not installed.")

#define SKIP_WITHOUT_TEST_DATA()                                                                             \
    if (testDataFolder.empty())                                                                              \
    SKIP_FOR_LACK_OF("data", "KERNELCAM_TEST_DATA is not set.")

} // namespace kernelcam::test
