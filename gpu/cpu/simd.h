#pragma once

#include <string>
#include <type_traits>

namespace kernelcam {

// The instruction set that the CPU engine dispatches to on this machine, such as "AVX2".
std::string simdTargetName();

bool dispatchesToAvx2();

// Highway's switch for a build with one instruction set applies to the project's own loops too.
#if defined(__x86_64__) && !defined(HWY_COMPILE_ONLY_STATIC)
#define KERNELCAM_HAS_AVX2_LOOPS
template <typename Work>
[[gnu::target("avx2,bmi,bmi2,popcnt"), gnu::flatten]] void runWithAvx2(const Work& work)
{
    work(std::integral_constant<int, 8>());
}
#endif

template <typename Work> [[gnu::flatten]] void runWithBaseline(const Work& work)
{
    work(std::integral_constant<int, 4>());
}

// Compiles `work(floatsInAVector)`, with all that it calls, for each width, and runs the widest
// that this processor has. The compiler can thus vectorise the very arithmetic that the GPU runs.
template <typename Work> void withWidestVectors(const Work& work)
{
#ifdef KERNELCAM_HAS_AVX2_LOOPS
    if (dispatchesToAvx2()) {
        runWithAvx2(work);
        return;
    }
#endif
    runWithBaseline(work);
}

} // namespace kernelcam
