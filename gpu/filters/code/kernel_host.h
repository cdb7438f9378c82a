#pragma once

#include "core/pass.h"
#include "worker/protocol.h"

#include <memory>

namespace kernelcam {

struct KernelFile;

// Describes the processor that a kernel is to run on.
struct KernelTarget {
    std::string architecture{}; // It is empty for the CPU.
    WorkerSetup setup{};
};

// Looks after one step's worker process. It compiles the kernel, starts the worker, gives it frames, and ends
// it if it hangs. Whatever the kernel does, the worst result in this process is a status that reports it.
class KernelHost {
public:
    explicit KernelHost(KernelTarget target);
    KernelHost(const KernelHost&) = delete;
    KernelHost& operator=(const KernelHost&) = delete;
    ~KernelHost();

    std::size_t pictureBytes() const;
    // Returns the pictures' place in the shared pages. They are there unless device memory is used.
    std::uint8_t* pictures() const;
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
    // The state is hidden, so that nvcc need not read the standard library's thread headers.
    std::unique_ptr<State> state_;
};

} // namespace kernelcam
