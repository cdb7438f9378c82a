#pragma once

// These keep the memory and the threads of a long run from creeping up on a computer with many cores.
namespace kernelcam {

// Call it before any thread starts.
void limitFootprint();

// Returns freed memory to the system, after something large has ended.
void releaseFreedMemory();

} // namespace kernelcam
