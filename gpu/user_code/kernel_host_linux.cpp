#include "base/clock.h"
#include "base/error.h"
#include "filters/code/code.h"
#include "user_code/checker/analysis.h"
#include "user_code/checker/thread_probe.h"
#include "user_code/compiler.h"
#include "user_code/gallery.h"
#include "user_code/kernel_host.h"
#include "user_code/worker_process.h"

#include <csignal>
#include <cstdio>
#include <fmt/format.h>
#include <fmt/ranges.h>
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
    default: break;
    }
    return fmt::format("The kernel's process was ended, with {} {}.", status < 0 ? "signal" : "status",
                       std::abs(status));
}

template <typename Result> bool isAwaited(const std::shared_future<Result>& result, Urgency urgency)
{
    return urgency == Urgency::Streaming && result.wait_for(0s) != std::future_status::ready;
}

// A program's notes are said once, by whoever runs it without an editor.
std::vector<std::string> notesOn(const std::string& name, const KernelFile& file,
                                 const KernelAnalysis& analysis)
{
    std::vector<std::string> notes;
    for (const Diagnostic& note : file.notes)
        notes.push_back(formatDiagnostics(name, {note}));
    for (const KernelFinding& finding : analysis.findings) {
        if (!finding.isAdvice())
            notes.push_back(formatDiagnostics(name, {finding.where}));
    }
    if (analysis.isUnsafe && !file.hasPlainForm) {
        const Launch& launch = analysis.reading.launches.back();
        notes.push_back(
            fmt::format("{} was read as: {}. If that is not what it expects, say so in a line such "
                        "as `// bind: ARGUMENT input rgb` or `// bind: ARGUMENT 5`.",
                        name, analysis.reading.describeArguments(launch)));
    }
    if (!analysis.isChecked()) {
        notes.push_back(fmt::format(
            "{} runs unchecked, and its arguments' meanings are only guessed: {}. {}{}", name,
            file.reading.describeArguments(file.reading.launches.back()), analysis.trouble,
            formatDiagnostics(name, {analysis.errors.begin(),
                                     analysis.errors.begin() + (analysis.errors.empty() ? 0 : 1)})));
    }
    return notes;
}

} // namespace

struct KernelHost::State {
    enum class Phase : std::uint8_t { Starting, Idle, Running };

    KernelTarget target{};
    std::unique_ptr<SharedFile> pages{};
    SharedFile binary{};
    std::optional<WorkerProcess> worker{};
    std::shared_ptr<ProbeWorker> probeWorker = sharedProbeWorker(); // It ends with the last code step.
    Phase phase = Phase::Idle;
    TimePoint askedAt{};
    WorkerReply reply{};
    bool usesDeviceMemory = false;
    bool isSlow = false;

    Settings settings{};
    std::string text{};
    std::shared_future<CompiledKernel> compiled{};
    std::shared_future<KernelAnalysis> analysis{};
    std::vector<std::string> notes{};
    bool isLoaded = false;
    bool hasNewResult = false;
    bool hasPicture = false;
    double trafficBytes = 0;
    std::string printed{};
    bool echoes = false;          // With no editor to show it, what is printed goes to standard error.
    std::size_t printedBytes = 0; // This much has gone to standard error.

    std::string failure{}; // This stays until the settings change, since the same launch would fail again.
    StepStatus status{};
    bool isRejected = false; // The refusal is for the code itself, and not for a run of it.

    std::string name() const { return kernelFileName(settings.text(codeFile)); }

    bool refuse(std::string reason, bool rejectsCode = false)
    {
        status = {.state = StepState::Refused, .reason = std::move(reason)};
        isRejected = rejectsCode;
        hasPicture = false;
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
        failure = fmt::format("{}: {}", name(), cause);
        // The checker usually knows the line.
        for (const std::string& note : notes)
            failure += '\n' + note;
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
        echoes = !job.wantsReadings;
        if (std::exchange(settings, job.settings) != job.settings || job.continuity == Continuity::Fresh)
            failure.clear();
        if (const std::string before = std::exchange(text, job.settings.text(codeText)); text != before) {
            compiled = {};
            analysis = {};
            notes.clear();
            printed.clear();
            isLoaded = isSlow = false;
            if (phase == Phase::Running)
                worker.reset();
        }
    }

    WorkerProgress progress() const
    {
        return std::atomic_ref(*reinterpret_cast<WorkerProgress*>(pages->data())).load();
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

    void takePrinted()
    {
        constexpr std::size_t mostBytes = 16 << 10;
        reply.printed.back() = '\0';
        printed = reply.printed.data();
        if (reply.printedMore)
            printed = printed.substr(0, printed.rfind('\n') + 1) + "(It printed more, which is left out.)\n";
        if (echoes && printedBytes < mostBytes && !printed.empty()) {
            printedBytes += printed.size();
            fmt::print(stderr, "{}{}", printed,
                       printedBytes < mostBytes ? ""
                                                : "(Nothing more that this kernel prints is shown here.)\n");
        }
    }

    bool takeReply()
    {
        reply.failure.back() = '\0';
        takePrinted();
        if (reply.failure.front() != '\0')
            return fail(reply.failure.data());
        if (std::exchange(phase, Phase::Idle) == Phase::Starting) {
            usesDeviceMemory = reply.usesDeviceMemory;
        } else {
            hasPicture = hasNewResult = true;
            isSlow = reply.ms > std::chrono::duration<double, std::milli>(longestWaitWhileStreaming).count();
        }
        return true;
    }

    bool startWorker()
    {
        try {
            ask(worker.emplace(std::vector<std::string>{"run"},
                               std::vector{pages->descriptor(), binary.descriptor()}),
                target.setup, Phase::Starting);
        } catch (const Error& error) {
            return fail(error.what());
        }
        isLoaded = hasPicture = false;
        return true;
    }

    // Returns true once the program is compiled and analysed, and may run.
    bool admit(const Job& job)
    {
        const std::optional<AllowedProgram> program = AllowedProgram::admit(text, job.trust);
        if (!program) {
            return refuse(name() + " came inside a preset, a snapshot or a take, and has not been run. " +
                              (job.urgency == Urgency::None ? "If you trust it, add --allow-code."
                                                            : "Read it, and run it if you trust it."),
                          true);
        }
        if (!failure.empty())
            return refuse(failure);

        // A GPU's worker takes longer to start than its kernel does to compile, so the two overlap.
        if (!compiled.valid()) {
            compiled = compileKernel(*program, target.architecture);
            analysis = analyseKernel(*program);
        }
        if (!worker && !startWorker())
            return false;
        if (isAwaited(compiled, job.urgency) || isAwaited(analysis, job.urgency))
            return defer("compiling");
        if (compiled.get().binary.empty())
            return refuse(compiled.get().trouble + formatDiagnostics(name(), compiled.get().errors),
                          compiled.get().trouble.empty());
        const KernelAnalysis& found = analysis.get();
        if (!found.problems.empty())
            return refuse(formatDiagnostics(name(), found.problems), true);
        if (!isLoaded)
            notes = notesOn(name(), *parseKernel(text), found);
        if (found.isUnsafe && target.setup.gpu >= 0 && !job.settings.isOn(codeInsist)) {
            return refuse(fmt::format("{}\nIt is held back, because it could hang or crash the card. Mend "
                                      "it, or set the step's `insist` to run it all the same.",
                                      fmt::join(notes, "\n")),
                          true);
        }
        return true;
    }
};

KernelHost::KernelHost() : state_(std::make_unique<State>()) {}

KernelHost::~KernelHost() = default;

void KernelHost::close()
{
    state_->worker.reset();
    state_->pages.reset();
    state_->hasPicture = false;
    state_->phase = State::Phase::Idle;
}

void KernelHost::open(KernelTarget target)
{
    close();
    state_->target = std::move(target);
    state_->pages = std::make_unique<SharedFile>(arenaOffset + state_->target.setup.arenaBytes);
}

std::size_t KernelHost::arenaBytes() const
{
    return state_->pages ? state_->target.setup.arenaBytes : 0;
}

std::uint8_t* KernelHost::pages() const
{
    return state_->pages->data() + arenaOffset;
}

bool KernelHost::usesDeviceMemory() const
{
    return state_->usesDeviceMemory;
}

bool KernelHost::takeResult()
{
    return std::exchange(state_->hasNewResult, false);
}

bool KernelHost::hasPicture() const
{
    return state_->hasPicture;
}

bool KernelHost::isBusy() const
{
    return state_->worker && state_->phase == State::Phase::Running;
}

bool KernelHost::isSlow() const
{
    return state_->isSlow;
}

std::optional<LaunchPlan> KernelHost::prepare(const Job& job, const FrameFacts& frame)
{
    State& state = *state_;
    state.follow(job);
    state.status = {};
    if (!state.admit(job) || !state.worker || !state.awaitWorker(*state.worker, job.urgency, 0ms))
        return std::nullopt;
    LaunchPlan plan =
        planLaunches(state.analysis.get().reading, *parseKernel(state.text), job.settings, frame);
    if (plan.problem.empty())
        return plan;
    state.refuse(fmt::format("{}: {}", state.name(), plan.problem), true);
    return std::nullopt;
}

void KernelHost::launch(const Job& job, const LaunchPlan& plan)
{
    State& state = *state_;
    if (!state.worker)
        return;
    auto& worker = *state.worker;
    WorkerJob message = plan.job;
    if (!std::exchange(state.isLoaded, true)) {
        state.binary.write(state.compiled.get().binary);
        message.newBinaryBytes = state.compiled.get().binary.size();
    }
    state.trafficBytes = 0;
    for (const Launch& launch : plan.reading.launches) {
        for (const Argument& argument : launch.arguments) {
            const bool isPicture = argument.meaning == Argument::Meaning::Slot && argument.plane == 0 &&
                                   plan.reading.slots[argument.slot].isPicture();
            state.trafficBytes +=
                isPicture ? static_cast<double>(plan.job.regions.at(argument.slot).bytes) : 0;
        }
    }
    state.ask(worker, message, State::Phase::Running);
    state.awaitWorker(worker, job.urgency, state.isSlow ? 0ms : longestWaitWhileStreaming);
}

void KernelHost::report(const Job& job, Report& report)
{
    const State& state = *state_;
    if (state.status.state == StepState::Refused && state.isRejected && job.urgency == Urgency::None)
        throw UsageError(state.status.reason);
    report.status = state.status;
    report.printed = state.printed;
    report.ownMs = state.hasPicture ? state.reply.ms : 0;
    if (!state.hasPicture)
        return;
    report.notes = state.notes;
    const WorkerReply& reply = state.reply;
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
