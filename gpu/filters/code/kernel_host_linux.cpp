#include "filters/code/kernel_host.h"

#include "base/clock.h"
#include "base/error.h"
#include "filters/code/code.h"
#include "filters/code/compiler.h"
#include "filters/code/gallery.h"
#include "filters/code/worker_process.h"

#include <csignal>
#include <cstring>
#include <fmt/format.h>
#include <utility>

namespace kernelcam {
namespace {

using namespace std::chrono_literals;

constexpr auto longestRun = 2s;
constexpr auto longestStart = 20s;
// A kernel that takes longer than this is left to run behind, so that the other views keep their pace.
constexpr auto longestWaitWhileStreaming = 200ms;

std::string causeOfEnd(int status)
{
    switch (-status) {
    case SIGSEGV:
    case SIGBUS:
        return "The kernel crashed: it used memory outside its pictures and arrays. Check each index, above "
               "all at the edges.";
    case SIGFPE: return "The kernel crashed: it divided a whole number by zero.";
    case SIGILL:
    case SIGTRAP:
        return "The kernel stopped itself, or ran off the end of a function that should return a value.";
    default: break;
    }
    return fmt::format("The kernel's process was ended, with {} {}.", status < 0 ? "signal" : "status",
                       std::abs(status));
}

int channelsOf(PixelFormat format)
{
    return format == PixelFormat::Bgr ? 3 : 1;
}

} // namespace

struct KernelHost::State {
    enum class Phase : std::uint8_t { Starting, Idle, Running };

    KernelTarget target;
    SharedFile pages{picturesOffset + 3 * target.setup.pictureBytes};
    SharedFile binary{};
    std::optional<WorkerProcess> worker{};
    Phase phase = Phase::Idle;
    TimePoint askedAt{};
    WorkerReply reply{};
    bool usesDeviceMemory = false;
    bool isSlow = false;

    Settings settings{};
    std::string text{};
    std::shared_future<CompiledKernel> compiled{};
    bool isLoaded = false;
    bool needsZeros = true;
    Layout launched{};
    std::optional<Layout> picture{};
    double trafficBytes = 0;

    std::string failure{}; // This stays until the settings change, since the same launch would fail again.
    StepStatus status{};
    bool isRejected = false; // The refusal is for the code itself, and not for a run of it.

    bool refuse(std::string reason, bool rejectsCode = false)
    {
        status = {.state = StepState::Refused, .reason = std::move(reason)};
        isRejected = rejectsCode;
        picture.reset();
        return false;
    }

    bool defer(std::string reason)
    {
        status = {.state = StepState::Pending, .reason = std::move(reason)};
        return false;
    }

    bool fail(const std::string& cause)
    {
        worker.reset();
        failure = fmt::format("{}: {}", kernelFileName(settings.text(codeFile)), cause);
        return refuse(failure);
    }

    template <typename Message> void ask(WorkerProcess& process, const Message& message, Phase next)
    {
        process.send(std::as_bytes(std::span(&message, 1)));
        phase = next;
        askedAt = SteadyClock::now();
    }

    void follow(const Job& job)
    {
        if (std::exchange(settings, job.settings) != job.settings || job.continuity == Continuity::Fresh)
            failure.clear();
        needsZeros = needsZeros || job.continuity == Continuity::Fresh;
        if (const std::string before = std::exchange(text, job.settings.text(codeText)); text != before) {
            compiled = {};
            isLoaded = isSlow = false;
            if (phase == Phase::Running)
                worker.reset();
        }
    }

    WorkerProgress progress() const
    {
        return std::atomic_ref(*reinterpret_cast<WorkerProgress*>(pages.data())).load();
    }

    // Returns true once the worker is idle. While frames are streaming, it waits no longer than `haste`.
    bool awaitWorker(WorkerProcess& process, Urgency urgency, std::chrono::milliseconds haste)
    {
        for (WorkerProgress seen = progress(); phase != Phase::Idle;) {
            const auto heard = process.receive(std::as_writable_bytes(std::span(&reply, 1)),
                                               urgency == Urgency::Streaming ? haste : 50ms);
            if (heard == WorkerProcess::Heard::End)
                return fail(causeOfEnd(process.endStatus()));
            if (heard == WorkerProcess::Heard::Message)
                return takeReply();
            // With nobody watching, a large picture may take as long as it needs, so long as its blocks are
            // finishing.
            if (urgency == Urgency::None && std::exchange(seen, progress()) != seen)
                askedAt = SteadyClock::now();
            if (SteadyClock::now() - askedAt > (phase == Phase::Running ? longestRun : longestStart))
                return fail(
                    phase == Phase::Running
                        ? "The kernel was stopped, as it ran for over 2 s. Look for a loop that never ends."
                        : "The kernel's process did not start.");
            if (urgency == Urgency::Streaming)
                return defer(phase == Phase::Running ? "running behind" : "starting");
        }
        return true;
    }

    bool takeReply()
    {
        reply.failure.back() = '\0';
        if (reply.failure.front() != '\0')
            return fail(reply.failure.data());
        if (std::exchange(phase, Phase::Idle) == Phase::Starting) {
            usesDeviceMemory = reply.usesDeviceMemory;
        } else {
            picture = launched;
            isSlow = reply.ms > std::chrono::duration<double, std::milli>(longestWaitWhileStreaming).count();
        }
        return true;
    }
};

KernelHost::KernelHost(KernelTarget target) : state_(new State{std::move(target)}) {}

KernelHost::~KernelHost() = default;

std::size_t KernelHost::pictureBytes() const
{
    return state_->target.setup.pictureBytes;
}

std::uint8_t* KernelHost::pictures() const
{
    return state_->pages.data() + picturesOffset;
}

bool KernelHost::usesDeviceMemory() const
{
    return state_->usesDeviceMemory;
}

bool KernelHost::hasPicture(const Layout& layout) const
{
    return state_->picture == layout;
}

bool KernelHost::prepare(const Job& job, const KernelFile& file)
{
    State& state = *state_;
    state.follow(job);
    state.status = {};
    const std::string name = kernelFileName(job.settings.text(codeFile));
    if (!mayRunKernel(state.text, job.trust))
        return state.refuse(name + " came inside a preset, a snapshot or a take, and has not been run. " +
                                (job.urgency == Urgency::None ? "If you trust it, add --allow-code."
                                                              : "Read it, and run it if you trust it."),
                            true);
    if (!state.failure.empty())
        return state.refuse(state.failure);
    if (const int threads = job.settings.whole(*file.blockWidth) * job.settings.whole(*file.blockHeight);
        threads > mostThreadsInABlock)
        return state.refuse(
            fmt::format("{}: A block can have up to {} threads, and this has {}. Make one side smaller.",
                        name, mostThreadsInABlock, threads),
            true);

    // A GPU's worker takes longer to start than its kernel does to compile, so the two overlap.
    if (!state.compiled.valid())
        state.compiled = compileKernel(state.text, state.target.architecture);
    if (!state.worker) {
        try {
            state.ask(state.worker.emplace(std::vector<std::string>{"run"},
                                           std::vector{state.pages.descriptor(), state.binary.descriptor()}),
                      state.target.setup, State::Phase::Starting);
        } catch (const Error& error) {
            return state.fail(error.what());
        }
        state.isLoaded = false;
        state.picture.reset();
    }
    if (job.urgency == Urgency::Streaming && state.compiled.wait_for(0s) != std::future_status::ready)
        return state.defer("compiling");
    const CompiledKernel& compiled = state.compiled.get();
    if (compiled.binary.empty())
        return state.refuse(compiled.trouble + formatDiagnostics(name, compiled.errors),
                            compiled.trouble.empty());
    return state.worker && state.awaitWorker(*state.worker, job.urgency, 0ms);
}

void KernelHost::launch(const Job& job, const KernelFile& file)
{
    State& state = *state_;
    if (!state.worker)
        return;
    const Layout layout{job.size.width, job.size.height, file.output};
    const bool startsAgain = std::exchange(state.needsZeros, false) || state.launched != layout;
    state.launched = layout;
    WorkerLaunch launch{};
    launch.width = job.size.width;
    launch.height = job.size.height;
    launch.blockWidth = job.settings.whole(*file.blockWidth);
    launch.blockHeight = job.settings.whole(*file.blockHeight);
    launch.synchronises = file.synchronises;
    launch.start = startsAgain                          ? OutputStart::Zeros
                   : job.continuity == Continuity::Next ? OutputStart::LastResult
                                                        : OutputStart::AsLastTime;
    launch.channels[0] = channelsOf(file.output);
    for (const PixelFormat format : file.inputs)
        launch.channels.at(++launch.inputCount) = channelsOf(format);
    for (const Param* slider : file.sliders)
        launch.sliders.at(launch.sliderCount++) =
            slider->decimals == 0 ? job.settings.whole(*slider)
                                  : std::bit_cast<std::uint32_t>(job.settings.real(*slider));
    if (!std::exchange(state.isLoaded, true)) {
        const CompiledKernel& compiled = state.compiled.get();
        state.binary.write(compiled.binary);
        launch.newBinaryBytes = compiled.binary.size();
        compiled.symbol.copy(launch.symbol.data(), launch.symbol.size() - 1);
    }
    state.trafficBytes =
        1.0 * launch.width * launch.height * (launch.channels[0] + launch.channels[1] + launch.channels[2]);
    state.ask(*state.worker, launch, State::Phase::Running);
    if (state.worker)
        state.awaitWorker(*state.worker, job.urgency, state.isSlow ? 0ms : longestWaitWhileStreaming);
}

void KernelHost::report(const Job& job, Report& report) const
{
    const State& state = *state_;
    if (state.status.state == StepState::Refused && state.isRejected && job.urgency == Urgency::None)
        throw UsageError(state.status.reason);
    report.status = state.status;
    if (!state.picture)
        return;
    const WorkerReply& reply = state.reply;
    report.ownMs = reply.ms;
    if (!job.wantsReadings)
        return;
    const double bytesASecond = state.trafficBytes / std::max(reply.ms, 1e-6) * 1000;
    report.readings = {{&kernelTime, reply.ms}, {&kernelThroughput, bytesASecond / 1e9}};
    if (reply.peakBytesASecond > 0)
        report.readings.push_back({&kernelShareOfPeak, 100 * bytesASecond / reply.peakBytesASecond});
    if (reply.registers > 0)
        report.readings.insert(report.readings.end(), {{&kernelRegisters, 1.0 * reply.registers},
                                                       {&kernelSharedBytes, 1.0 * reply.sharedBytes},
                                                       {&kernelOccupancy, 100 * reply.occupancy}});
}

} // namespace kernelcam
