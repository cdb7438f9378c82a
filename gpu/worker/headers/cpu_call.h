// The worker passes this to a kernel that was compiled for the CPU. Both of them include this file.
#pragma once

struct KernelcamCall {
    void* const* arguments;
    unsigned blockSize[2];
    unsigned gridSize[2];
    unsigned block[2];
    void (*synchronise)();
};

// The kernel's library has such a function, named kernelcam_run. It runs some threads of one block, in turn.
using KernelcamEntry = void(const KernelcamCall* call, unsigned firstThread, unsigned endThread);
