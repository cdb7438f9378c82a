#pragma once

#include "user_code/worker/headers/kernelcam_call.h"
#include "user_code/worker/protocol.h"

#include <deque>
#include <string>
#include <vector>

namespace kernelcam {

// Holds the kernels' library, and the memory that they are given. Throws std::runtime_error.
class CpuKernels {
public:
    // Each region lies in the middle of a zone that is otherwise forbidden, so that an index which is far off
    // crashes at once and does no harm.
    static constexpr std::size_t zoneBytes = std::size_t{2} << 30;

    CpuKernels();

    void load(const std::string& binary);
    void* symbol(const std::string& name) const;
    KernelcamEntry* entry(std::size_t launch) const;
    // Returns a path at which another program can read the library.
    std::string path() const;

    void map(const WorkerJob& job);
    std::uint8_t* zones() const { return zones_; }
    std::uint8_t* placeOf(std::size_t region) const { return zones_ + region * zoneBytes + zoneBytes / 4; }

    // Returns the call for a launch's first block. It is valid until the next call of this.
    KernelcamCall callFor(WorkerLaunch& launch);

private:
    std::uint8_t* zones_;
    std::vector<WorkerRegion> regions_;
    unsigned loads_ = 0;
    int file_ = -1;
    void* library_ = nullptr;
    std::vector<void*> arguments_;
    std::deque<KernelcamTexture> textures_;
};

// Sets the call's block from its number in the grid.
void chooseBlock(KernelcamCall& call, std::size_t number);

} // namespace kernelcam
