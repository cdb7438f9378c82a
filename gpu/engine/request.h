#pragma once

#include "chain/chain.h"
#include "core/image.h"
#include "core/timings.h"
#include "render/rendering.h"

// These types say what goes into the engine, and what comes out.
namespace kernelcam {

// Says how frames reach the GPU, and how results come back.
enum class MemoryMode : std::uint8_t {
    ZeroCopy, // Kernels read and write mapped host memory.
    Copy,     // DMA uploads the frame, kernels work on device memory, and DMA downloads the results.
    Resident, // This is Copy with the transfers left out of the time, for benchmarks.
};

// Holds a chain, and the exact names of the views that are wanted from it.
struct ChainViews {
    Chain chain{};
    Views views{};

    bool operator==(const ChainViews&) const = default;
};

struct Request {
    const Image& frame; // A pooled frame is read in place, and may itself be returned as a view.
    ChainViews wanted;
    Continuity continuity = Continuity::Next;

    // This is a second chain to compare with. It reads the frame as the first does, and the work that they
    // have in common is done once.
    std::optional<ChainViews> pinned{};

    std::vector<std::string> restartedSteps{}; // These forget what they have learnt.
    bool wantsReadings = false;
    std::optional<Point> probe{};
    std::string histogramOf{};
    double time = 0; // This is the frame's time in seconds. Speeds are worked out from it.
    Urgency urgency = Urgency::None;
    const CodeTrust* trust = nullptr;

    // These show views of the first chain, which need not be among the wanted views.
    std::vector<Rendering> renderings{};

    // This is for a frame on the device. The engine's work waits for what this stream has queued, and the
    // stream's later work waits for the engine's. The views stay on the device, and the call neither waits
    // for them nor times them.
    // Without it, such a frame must be complete and padded, and the views come back as usual.
    std::optional<CUstream_st*> callersStream{};

    const Pictures* pictures = nullptr;
    std::string probedView{}; // The probe is a pixel of this view of the first chain, or else of the source.

    // If this is false, the caller reads only the wanted tables in full. See Job::wantsWholeTable.
    bool wantsEveryTable = true;
};

struct ViewImage {
    std::string view;
    Image image;
};

struct StepReport : Report {
    std::string step{};
    double ms = 0;
    double sharedMs = 0; // For a pinned chain, this is the part of `ms` that the other chain has counted too.
    bool isFused = false; // The time is that of a pass that did other steps' work too.
};

// Holds what one chain made of a frame.
struct ChainOutput {
    // These are in the order in which they were asked for, without the tables.
    std::vector<ViewImage> views{};
    std::vector<StepReport> steps{}; // These are the reports of the steps that ran, in running order.

    // Each of these returns null if it finds nothing.
    const Image* find(std::string_view view) const;
    const StepReport* reportOf(std::string_view step) const;
    const Table* tableOf(std::string_view step) const;
    const StepReport* firstThatIs(StepState state) const;
    const StepReport* firstRefusal() const { return firstThatIs(StepState::Refused); }
};

struct EngineStatus {
    bool onGpu = false;
    bool gpuStarting = false;
    MemoryMode memory = MemoryMode::ZeroCopy; // This matters only on the GPU.
    std::string device{};
    // This is the GPU's compute capability, such as "8.6". It is empty on the CPU.
    std::string architecture{};
    std::string fallbackReason{}; // If the CPU runs although it was not asked for, this says why.

    std::string_view backendName() const { return onGpu ? "cuda" : "cpu"; }
    std::string_view memoryName() const { return memory == MemoryMode::ZeroCopy ? "zero-copy" : "copy"; }
};

struct Output : ChainOutput {
    ChainOutput pinned{};
    Size size{};                     // This is the size of the source view.
    std::vector<Image> renderings{}; // These are in the same order as in the request.
    Timings timings{};               // These cover both chains.
    std::optional<Histogram> histogram{};
    // This stays the same object for as long as nothing changes.
    std::shared_ptr<const EngineStatus> engine{};
};

} // namespace kernelcam
