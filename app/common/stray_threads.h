#pragma once

#include <atomic>

// A thread that is stuck in a driver or a library may wake at any time. A process that has left one
// behind must exit without running static destructors, which would free what the thread uses.
namespace kernelcam {

inline std::atomic<bool> anyThreadLeftBehind = false;

inline void noteThreadLeftBehind()
{
    anyThreadLeftBehind = true;
}

} // namespace kernelcam
