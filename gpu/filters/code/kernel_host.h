#pragma once

#include "core/pass.h"
#include "worker/protocol.h"

#include <memory>

namespace kernelcam {

struct KernelFile;

// The processor that a kernel is to run on.
struct KernelTarget {
    std::string architecture{}; // It is empty for the CPU.
    WorkerSetup setup{};
};

// Looks after one step's worker: compiles for it, starts it, gives it frames, and ends it if it hangs.
// Whatever the kernel does, the worst that comes of it here is a status that says so.
class KernelHost {
public:
    explicit KernelHost(KernelTarget target);
    KernelHost(const KernelHost&) = delete;
    KernelHost& operator=(const KernelHost&) = delete;
    ~KernelHost();

    std::size_t pictureBytes() const;
    std::uint8_t*
    pictures() const; // In the shared pages. They hold the pictures unless the device's memory does.
    bool usesDeviceMemory() const;

    // Returns true if the worker is ready for this frame. The caller then puts the inputs in place, and
    // launches.
    bool prepare(const Job& job, const KernelFile& file);
    void launch(const Job& job, const KernelFile& file);
    bool hasPicture(const Layout& layout) const;

    // With Urgency::None, code that does not compile or is not allowed is an error, and this throws it.
    void report(const Job& job, Report& report) const;

private:
    struct State;
    std::unique_ptr<State> state_; // nvcc reads this header, and is spared the standard library's threads.
};

} // namespace kernelcam
