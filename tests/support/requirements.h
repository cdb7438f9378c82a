#pragma once

#include "base/error.h"
#include "base/text.h"
#include "cuda/device.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>

namespace kernelcam::test {

// KERNELCAM_REQUIRE lists what this computer is expected to have: gpu, data and tools. Any other word, such
// as "all", requires all three, so that a misspelt one cannot let a test skip.
inline bool isRequired(std::string_view need)
{
    const char* listed = std::getenv("KERNELCAM_REQUIRE");
    return std::ranges::any_of(split(listed != nullptr ? listed : "", ','), [&](std::string_view word) {
        return word == need || (!word.empty() && word != "gpu" && word != "data" && word != "tools");
    });
}

// Returns why there is no GPU, or nothing if there is one. A GPU that is there but does not work must fail
// its tests.
inline std::string whyNoGpu()
try {
    listGpus();
    return {};
} catch (const CudaError& error) {
    return error.what();
}

// Ends a test that lacks something, which `reason` names. It fails if that is required, and otherwise skips.
#define SKIP_FOR_LACK_OF(need, reason)                                                                       \
    do {                                                                                                     \
        ASSERT_FALSE(isRequired(need))                                                                       \
            << (reason) << " KERNELCAM_REQUIRE does not allow this test to skip.";                           \
        GTEST_SKIP() << (reason);                                                                            \
    } while (false)

#define SKIP_WITHOUT_GPU()                                                                                   \
    if (const std::string whyNot = whyNoGpu(); !whyNot.empty())                                              \
    SKIP_FOR_LACK_OF("gpu", whyNot)

} // namespace kernelcam::test
