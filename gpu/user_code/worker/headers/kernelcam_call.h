// The worker passes this to a kernel that was compiled for the CPU. Both of them include this file.
#pragma once

// A sum is an atomic that adds or subtracts.
enum class KernelcamAccess : unsigned char { Read, Write, Atomic, Sum, BadIndex };

struct KernelcamCall {
    void* const* arguments;
    unsigned blockSize[3];
    unsigned gridSize[3];
    unsigned block[3];
    // Waits for the block's other threads, and returns how many of them all gave a true predicate.
    int (*synchronise)(int predicate);
    // Waits for the warp's threads that are in the mask, and returns the value that each of the 32 gave.
    const unsigned long long* (*meet)(unsigned mask, unsigned long long value, unsigned* present);
    int (*print)(const char* format, __builtin_va_list values);
    // Only a traced build calls this, before each access. For a bad index, `bytes` is that index.
    void (*trace)(const void* address, long bytes, KernelcamAccess access, const void* instruction);
};

// On the CPU, a cudaTextureObject_t is the address of one of these.
struct KernelcamTexture {
    const unsigned char* data;
    unsigned long pitch;
    int width;
    int height;
    bool isLinear;
    bool isNormalised;
    int edge; // Beyond its edges it wraps (0), repeats them (1), is mirrored (2), or is zero (3).
};

// The kernels' library has such a function for each launch, named kernelcam_run_0 and so on. It runs some
// threads of one block, in turn.
using KernelcamEntry = void(const KernelcamCall* call, unsigned firstThread, unsigned endThread);
