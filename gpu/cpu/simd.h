#pragma once

#include "core/image_view.h"
#include <string>
#include <type_traits>

namespace kernelcam {

// Returns the instruction set that the CPU engine uses on this computer, such as "AVX2".
std::string simdTargetName();

bool dispatchesToAvx2();

// Makes the whole process do without AVX-512, as most laptops must.
void limitToAvx2();

// Copies a rectangle of bytes to a padded plane, and keeps them out of the processor's caches, from which a
// GPU would read them more slowly. The rectangle must begin at the start of a row.
void copyPastCaches(Plane from, Plane to, Rect bytes);

// Inlining everything into a loop lets the compiler vectorise it. Under a sanitizer nothing is vectorised,
// and those huge functions would take minutes to compile.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define KERNELCAM_FLATTEN
#else
#define KERNELCAM_FLATTEN [[gnu::flatten]]
#endif

// Highway's switch for a build with one instruction set applies to the project's own loops too.
#if defined(__x86_64__) && !defined(HWY_COMPILE_ONLY_STATIC)
#define KERNELCAM_HAS_AVX2_LOOPS
template <typename Work>
[[gnu::target("avx2,fma,bmi,bmi2,popcnt")]] KERNELCAM_FLATTEN void runWithAvx2(const Work& work)
{
    work(std::integral_constant<int, 8>());
}
#endif

template <typename Work> KERNELCAM_FLATTEN void runWithBaseline(const Work& work)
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
