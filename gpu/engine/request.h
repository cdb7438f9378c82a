#pragma once

#include "chain/chain.h"
#include "core/image.h"
#include "core/timings.h"
#include "render/rendering.h"

// What goes into the engine, and what comes out.
namespace kernelcam {

// How frames reach the GPU and results come back.
enum class MemoryMode : std::uint8_t {
    ZeroCopy, // Kernels read and write mapped host memory.
    Copy,     // DMA up, kernels on device memory, DMA down.
    Resident, // As Copy, with the transfers left out of the time: for benchmarks.
};

// Some views of a chain, by their exact names.
struct ChainViews {
    Chain chain{};
    Views views{};

    bool operator==(const ChainViews&) const = default;
};

struct Request {
    const Image& frame; // A pooled one is read in place, and may itself be returned as a view.
    ChainViews wanted;
    Continuity continuity = Continuity::Next;

    // A second chain to compare with. It reads the frame as the first does, and the work that they have in
    // common is done once.
    std::optional<ChainViews> pinned{};

    std::vector<std::string> restartedSteps{}; // These forget what they have learnt.
    bool wantsReadings = false;
    std::optional<Point> probe{};
    std::string histogramOf{};
    double time = 0; // In seconds. Speeds are worked out from it.
    Urgency urgency = Urgency::None;
    const CodeTrust* trust = nullptr;

    // Of the first chain's views, which need not be among those that are wanted.
    std::vector<Rendering> renderings{};

    // For a frame on the device. The work follows what this stream has queued, and what it queues next
    // follows the work. The views stay on the device, and the call neither waits for them nor times them.
    CUstream_st* callersStream = nullptr;

    const Pictures* pictures = nullptr;
};

struct ViewImage {
    std::string view;
    Image image;
};

struct StepReport : Report {
    std::string step{};
    double ms = 0;
    double sharedMs = 0;  // For a pinned chain, the part of `ms` that the other chain has counted too.
    bool isFused = false; // The time is that of a pass that did other steps' work too.
};

// What one chain made of a frame.
struct ChainOutput {
    std::vector<ViewImage> views{};  // In the order that they were asked for, without the tables.
    std::vector<StepReport> steps{}; // Of those that ran, in running order.

    // Each is null if there is none.
    const Image* find(std::string_view view) const;
    const StepReport* reportOf(std::string_view step) const;
    const Table* tableOf(std::string_view step) const;
    const StepReport* firstThatIs(StepState state) const;
    const StepReport* firstRefusal() const { return firstThatIs(StepState::Refused); }
};

struct EngineStatus {
    bool onGpu = false;
    bool gpuStarting = false;
    MemoryMode memory = MemoryMode::ZeroCopy; // Meaningful on the GPU only.
    std::string device{};
    std::string architecture{};   // Of the GPU, such as "8.6". It is empty on the CPU.
    std::string fallbackReason{}; // Why the CPU runs although it was not asked for.

    std::string_view backendName() const { return onGpu ? "cuda" : "cpu"; }
    std::string_view memoryName() const { return memory == MemoryMode::ZeroCopy ? "zero-copy" : "copy"; }
};

struct Output : ChainOutput {
    ChainOutput pinned{};
    Size size{};                     // Of every view.
    std::vector<Image> renderings{}; // In the order of the request's.
    Timings timings{};               // Of both chains.
    std::optional<Histogram> histogram{};
    std::shared_ptr<const EngineStatus> engine{}; // The same object for as long as nothing changes.
};

} // namespace kernelcam
