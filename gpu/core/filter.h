#pragma once

#include "core/settings.h"
#include "core/view.h"

#include <memory>

struct CUstream_st; // What cudaStream_t points to, so that this header needs no CUDA.

namespace kernelcam {

// What a frame is to filters that remember earlier ones.
enum class Continuity : std::uint8_t {
    Next,   // It follows the last one: learn from it.
    Repeat, // It is frozen, rewound or retuned: never learn from it.
    Fresh,  // Another source or size, or a jump: start again.
};

// Where a pass writes one view. Either plane may be null, and both are padded.
struct Target {
    Plane work;   // The engine's own memory, which later passes read. The CPU has only this one.
    Plane mapped; // Host memory, as the GPU addresses it.

    KERNELCAM_HOST_DEVICE explicit operator bool() const { return work || mapped; }
};

// All that the passes know of one frame. Its addresses are the running engine's.
struct Job {
    struct Slot {
        const View* view;
        Target target;
    };

    const Settings& settings;
    ImageView frame;
    Size size; // Of every view: the frame's, once it is turned.
    Continuity continuity;
    std::vector<Slot> slots{};
    CUstream_st* stream = nullptr;
    bool crossesBus = false; // The frame and the results are in mapped host memory.

    // Null when nothing needs the view.
    Target output(const View& view) const
    {
        const auto slot = std::ranges::find(slots, &view, &Slot::view);
        return slot == slots.end() ? Target{} : slot->target;
    }
    Plane input(const View& view) const { return output(view).work; }
};

// One filter's work on one engine, with whatever it keeps between a lane's frames.
class Pass {
public:
    Pass() = default;
    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;
    virtual ~Pass() = default;

    // On CUDA this queues work and returns: waiting would hold up every pass behind it.
    virtual void run(const Job& job) = 0;
};

using PassFactory = std::unique_ptr<Pass> (*)();

struct Filter {
    std::string_view title; // Heads its controls, and names its time.
    std::vector<const Param*> params{};
    Views views{};

    // The views that it reads. They belong to filters earlier in the registry.
    Views (*inputs)(const Settings&) = nullptr;

    // Set by a filter that makes other filters' views a faster way: whether it can do so now.
    bool (*standsIn)(const Settings&, const Views& needed) = nullptr;

    PassFactory makeCpuPass = nullptr;
    PassFactory makeCudaPass = nullptr;
};

} // namespace kernelcam

#ifdef KERNELCAM_HAS_CUDA
#define KERNELCAM_CUDA_PASS(factory) factory
#else
#define KERNELCAM_CUDA_PASS(factory) nullptr
#endif
