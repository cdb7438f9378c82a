#pragma once

#include "cuda/device.h"

#include <fmt/format.h>

// These say what to do when the build, the driver and the card do not suit each other. The advice must work
// for someone who has a package, as well as for someone who has the source.
namespace kernelcam {

// Any driver of a major version of CUDA runs the machine code of all its minor versions.
inline std::string adviceForOldDriver(const CudaVersions& versions)
{
    const bool isCuda12 = versions.toolkit.starts_with("12.");
    return fmt::format(
        "The NVIDIA driver is too old: it supports CUDA {}. Install driver {} or newer{}.", versions.driver,
        isCuda12 ? 525 : 580,
        !isCuda12 && versions.driver.starts_with("12.")
            ? ", or build Kernelcam with `./dev run`, which fetches a CUDA that suits this driver"
            : "");
}

inline std::string adviceForUntranslatedCode(const CudaVersions& versions)
{
    return fmt::format("This build has no machine code for this card, and the NVIDIA driver is too old to "
                       "translate the code that it has. Install a driver that supports CUDA {}.",
                       versions.toolkit);
}

// `major` is the first number of the card's compute capability.
inline std::string adviceForMissingCode(const CudaVersions& versions, int major)
{
    if (major < 6)
        return "This card is older than the GTX 10 series, so Kernelcam cannot use it.";
    return fmt::format(
        "This build has no code for this card (it has {}). Build Kernelcam on this computer with "
        "`./dev run`.",
        versions.architectures);
}

} // namespace kernelcam
