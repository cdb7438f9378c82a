#pragma once

#include "core/report.h"
#include "core/view.h"
#include "params/settings.h"

#include <memory>

struct CUstream_st; // A cudaStream_t points to this. Declaring it here saves including CUDA's headers.

// This header has what the code of a pass needs. nvcc reads headers slowly, so it includes few others.
namespace kernelcam {

class CodeTrust;
struct Filter;
struct PassInfo;
struct Rendering;

// Tells the steps that remember earlier frames how this frame relates to those.
enum class Continuity : std::uint8_t {
    Next,   // The frame follows the last one, so steps learn from it.
    Repeat, // The frame is frozen, rewound, sought or retuned, so steps never learn from it.
    Fresh,  // The frame has another source or size, so steps start again.
    LeadIn, // The frame came just before the Repeat that follows. Steps remember it, and make no views.
};

// Says how long a pass may keep a frame waiting for another process.
enum class Urgency : std::uint8_t {
    None,      // Nobody is watching, and the result must be exact.
    Watched,   // The picture stands still on a screen, so a pass may wait for a few seconds.
    Streaming, // More frames are coming, so a pass that is not ready gives what it has, and reports Pending.
};

// A target is where a pass writes one view. Either plane may be null, and both are padded.
struct Target {
    Plane work;     // This is the engine's own memory, which later passes read. The CPU has only this plane.
    Plane mapped{}; // This is host memory, at the address that the GPU knows it by.

    KERNELCAM_HOST_DEVICE explicit operator bool() const { return work || mapped; }
};

// This pairs a rendering with the memory that the engine is to put it in.
struct RenderTarget {
    const Rendering* rendering;
    ImageView image;
};

// A job is all that a pass is told about one frame. Its addresses are valid on the engine that runs the pass.
struct Job {
    struct Output {
        const View* view;
        Target target;
        Layout layout{};
    };

    const Settings& settings;
    Size size; // This is the size of the pass's first view.
    Continuity continuity;
    // These are in the order of PassInfo::reads. A pass that lists nothing there gets the frame. Every input
    // has the size of the step's main input.
    std::span<const ImageView> inputs{};
    // These are only the views that something needs. There is at least one, unless the pass declares none.
    std::span<const Output> outputs{};
    bool wantsReadings = false; // Some readings cost time, so they are taken only on request.
    std::optional<Point> probe{};
    CUstream_st* stream = nullptr;
    bool crossesBus = false; // The frame and the results are in mapped host memory.
    double time = 0;         // This is the frame's time in its source, in seconds.
    Urgency urgency = Urgency::None;
    const CodeTrust* trust = nullptr; // If it is null, no code has been allowed.
    const Pictures* pictures = nullptr;
    Mapping toInput{}; // This takes a place in the pass's first view to that place in its inputs.

    const RealSize* realSize = nullptr; // This is the real size of the first view, if that is known.

    // These are the tables of the inputs that have one, in the order of PassInfo::reads.
    std::span<const Table* const> tables{};
    std::span<const RenderTarget> renderings{}; // Only the pass that makes renderings is given these.

    // If this is false, only other steps and the labels read the table, so its costly columns may be zero.
    bool wantsWholeTable = true;

    Plane input(std::size_t index = 0) const { return inputs[index].planes[0]; }
    bool inputIsColour() const { return inputs[0].layout.format == PixelFormat::Bgr; }

    // This is for a pass that makes only one view.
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

// A pass does a piece of one step's work on one engine, and holds whatever it keeps between frames.
class Pass {
public:
    Pass() = default;
    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;
    virtual ~Pass() = default;

    // On CUDA this should only queue work, because waiting holds up every pass behind it. A pass waits only
    // if the host must decide what to launch next.
    virtual void run(const Job& job) = 0;

    // This is called once all of the frame's work is done, so it may read results back. The job has no
    // planes. If another pass reads this one's table, it is also called before that pass runs, and must then
    // say the same twice.
    virtual void report(const Job& /*job*/, Report& /*report*/) {}

    // What a pass keeps on the host can be handed to the pass that takes its place on another engine.
    virtual std::shared_ptr<void> bequest() { return nullptr; }
    virtual void inherit(const std::shared_ptr<void>& /*bequest*/) {}

    // A pass that keeps a model overrides this, to start from what another of its own type has learnt.
    virtual void copyModelFrom(const Pass& /*other*/, const Job& /*job*/) {}
};

} // namespace kernelcam
