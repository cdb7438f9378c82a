#pragma once

#include "core/report.h"
#include "core/settings.h"

#include <memory>

struct CUstream_st; // What cudaStream_t points to, so that this header needs no CUDA.

namespace kernelcam {

struct Explanation;
struct Probe;

// What a frame is to filters that remember earlier ones.
enum class Continuity : std::uint8_t {
    Next,   // It follows the last one: learn from it.
    Repeat, // It is frozen, rewound or retuned: never learn from it.
    Fresh,  // Another source or size, or a jump: start again.
    LeadIn, // It came just before the repeat that follows: note it, and make nothing.
};

// Where a pass writes one view. Either plane may be null, and both are padded.
struct Target {
    Plane work;     // The engine's own memory, which later passes read. The CPU has only this one.
    Plane mapped{}; // Host memory, as the GPU addresses it.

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
    bool wantsReadouts = false; // Those that cost time.
    const View* histogramOf = nullptr;
    const View* frameView = nullptr; // One that no pass makes, since the frame is that already.
    std::vector<Slot> slots{};
    CUstream_st* stream = nullptr;
    bool crossesBus = false; // The frame and the results are in mapped host memory.

    // Null when nothing needs the view.
    Target output(const View& view) const
    {
        const auto slot = std::ranges::find(slots, &view, &Slot::view);
        return slot == slots.end() ? Target{} : slot->target;
    }
    Plane input(const View& view) const { return &view == frameView ? frame.planes[0] : output(view).work; }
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

    // Called once all of the frame's work is done.
    virtual void report(const Job& /*job*/, Report& /*report*/) {}
};

using PassFactory = std::unique_ptr<Pass> (*)();

struct Filter {
    std::string_view title;             // Heads its controls, and names its time.
    std::vector<const Param*> params{}; // Filters may share one.
    Views views{};
    Views variants{}; // Of its views.
    std::vector<Workspace> workspaces{};

    // The views that it reads. They belong to filters earlier in the registry.
    Views (*inputs)(const Settings&) = nullptr;

    // Set by a filter that makes other filters' views a faster way: whether it can do so now.
    bool (*standsIn)(const Settings&, const Views& needed) = nullptr;

    // Whether it reads each input byte once, in whole vectors, and so may read across the bus.
    bool (*streamsInput)(const Settings&) = nullptr;

    bool looksBack = false;             // It compares a frame with the one before, so it takes lead-ins.
    std::string_view restartLabel{};    // If it learns: the caption of a button that starts it afresh.
    const Param* workingSize = nullptr; // A share of the frame's sides, which a slow engine may lower.

    Explanation (*explain)(const Probe&) = nullptr;

    // Statements that make its views, as variables of their names, with OpenCV and NumPy.
    std::string (*python)(const Settings&) = nullptr;

    PassFactory makeCpuPass = nullptr;
    PassFactory makeCudaPass = nullptr;
};

} // namespace kernelcam

#ifdef KERNELCAM_HAS_CUDA
#define KERNELCAM_CUDA_PASS(factory) factory
#else
#define KERNELCAM_CUDA_PASS(factory) nullptr
#endif
