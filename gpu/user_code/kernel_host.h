#pragma once

#include "core/pass.h"
#include "user_code/launch_plan.h"

#include <memory>

namespace kernelcam {

// Describes the processor that a kernel is to run on.
struct KernelTarget {
    std::string architecture{}; // It is empty for the CPU.
    WorkerSetup setup{};
};

// Looks after one step's worker process. It has the program compiled and analysed, starts the worker, gives
// it jobs, and ends it if it hangs. Whatever a kernel does, the worst result in this process is a status that
// reports it.
class KernelHost {
public:
    KernelHost();
    KernelHost(const KernelHost&) = delete;
    KernelHost& operator=(const KernelHost&) = delete;
    ~KernelHost();

    // A worker serves one arena, so these end any that is running.
    void close();
    void open(KernelTarget target);
    std::size_t arenaBytes() const;
    // Returns the arena's place in the shared pages. It is there unless device memory is used.
    std::uint8_t* pages() const;
    bool usesDeviceMemory() const;

    // Returns the plan for this frame if the worker is ready for one. The caller then fills the arena, and
    // launches.
    std::optional<LaunchPlan> prepare(const Job& job, const FrameFacts& frame);
    void launch(const Job& job, const LaunchPlan& plan);

    // Returns true once for each job that has finished.
    bool takeResult();
    bool hasPicture() const; // It is false until a job has finished, and while the step is refused.
    bool isBusy() const;
    bool isSlow() const;

    // With Urgency::None, code that does not compile or is not allowed is an error, and this throws it.
    void report(const Job& job, Report& report);

private:
    struct State;
    // The state is hidden, so that nvcc need not read the standard library's thread headers.
    std::unique_ptr<State> state_;
};

} // namespace kernelcam
