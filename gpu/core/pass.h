#pragma once

#include "core/report.h"
#include "core/settings.h"
#include "core/view.h"

#include <memory>

struct CUstream_st; // What cudaStream_t points to, so that this header needs no CUDA.

// What the code of a pass needs. nvcc reads headers slowly, so this one includes few.
namespace kernelcam {

class CodeTrust;
struct Filter;
struct PassInfo;
struct Pictures;
struct Rendering;

// What a frame is to the steps that remember earlier ones.
enum class Continuity : std::uint8_t {
    Next,   // It follows the last one: learn from it.
    Repeat, // It is frozen, rewound, sought or retuned: never learn from it.
    Fresh,  // It is of another source or size: start again.
    LeadIn, // It came just before the repeat that follows: note it, and make nothing.
};

// How long a pass may keep a frame waiting for another process.
enum class Urgency : std::uint8_t {
    None,      // Nobody is watching, and the result must be exact.
    Watched,   // The picture stands still on a screen, so a pass may wait for a few seconds.
    Streaming, // More frames are coming, so a pass that is not ready gives what it has, and reports Pending.
};

// Where a pass writes one view. Either plane may be null, and both are padded.
struct Target {
    Plane work;     // The engine's own memory, which later passes read. The CPU has only this one.
    Plane mapped{}; // Host memory, as the GPU addresses it.

    KERNELCAM_HOST_DEVICE explicit operator bool() const { return work || mapped; }
};

// A rendering, and where the engine is to put it.
struct RenderTarget {
    const Rendering* rendering;
    ImageView image;
};

// All that a pass is told about one frame. Its addresses are those of the engine that runs the pass.
struct Job {
    struct Output {
        const View* view;
        Target target;
    };

    const Settings& settings;
    Size size; // Of every view.
    Continuity continuity;
    std::span<const ImageView>
        inputs{}; // In the order of PassInfo::reads. A pass that reads none gets the frame.
    std::span<const Output> outputs{}; // Only those that something needs, and at least one if it has any.
    bool wantsReadings = false;        // Some readings cost time, so they are taken only on request.
    std::optional<Point> probe{};
    CUstream_st* stream = nullptr;
    bool crossesBus = false; // The frame and the results are in mapped host memory.
    double time = 0;         // Of the frame, in the source's seconds.
    Urgency urgency = Urgency::None;
    const CodeTrust* trust = nullptr; // If it is null, no code has been allowed.
    const Pictures* pictures = nullptr;

    std::span<const RenderTarget> renderings{}; // Only for the pass that makes them.

    Plane input(std::size_t index = 0) const { return inputs[index].planes[0]; }
    bool inputIsColour() const { return inputs[0].layout.format == PixelFormat::Bgr; }

    // For a pass that makes only one view.
    Target output() const { return outputs[0].target; }

    // The target is null when nothing needs the view.
    Target output(const View& view) const
    {
        for (const Output& made : outputs) {
            if (made.view == &view)
                return made.target;
        }
        return {};
    }
};

// A piece of one step's work on one engine, with whatever it keeps between frames.
class Pass {
public:
    Pass() = default;
    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;
    virtual ~Pass() = default;

    // On CUDA this only queues work, because waiting would hold up every pass behind it. Only the user's own
    // code, which runs in another process, cannot avoid that.
    virtual void run(const Job& job) = 0;

    // Called once all of the frame's work is done, so this may read results back. The job has no planes.
    virtual void report(const Job& /*job*/, Report& /*report*/) {}

    // A pass that keeps a model overrides this, to start from what another of its own type has learnt.
    virtual void copyModelFrom(const Pass& /*other*/, const Job& /*job*/) {}
};

} // namespace kernelcam
