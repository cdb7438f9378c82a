#include "user_code/worker/device.h"
#include "user_code/worker/tracer.h"

#include <bit>
#include <csignal>
#include <cstring>
#include <ctime>
#include <numeric>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

namespace kernelcam {
namespace {

// These count the processor's time, so a busy computer does not change a verdict.
constexpr itimerval longestBlock{{}, {1, 500000}};
constexpr double secondsForALaunch = 0.35;

Tracer* activeTracer = nullptr;

void onFatalSignal(int signal, siginfo_t* /*details*/, [[maybe_unused]] void* context)
{
    std::uintptr_t instruction = 0;
#if defined(__x86_64__)
    instruction = static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP];
#elif defined(__aarch64__)
    instruction = static_cast<ucontext_t*>(context)->uc_mcontext.pc;
#endif
    activeTracer->endBySignal(signal, std::bit_cast<const void*>(instruction));
}

// The handler has a stack of its own, because the kernel may have overflowed its stack.
void catchFatalSignals()
{
    static std::array<char, 256 << 10> spare;
    const stack_t stack{spare.data(), 0, spare.size()};
    sigaltstack(&stack, nullptr);
    struct sigaction action{};
    action.sa_sigaction = onFatalSignal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGPROF})
        sigaction(signal, &action, nullptr);
}

// A slow launch is cut short, so the blocks that tell the most come first: the two that Tracer measures, the
// last one, and then the others in an order that is spread over the grid.
std::size_t blockInTurn(const WorkerLaunch& launch, std::size_t turn)
{
    const std::size_t count = launch.blockCount();
    std::size_t stride = count * 5 / 8;
    while (std::gcd(stride, count) != 1)
        ++stride;
    const auto spread = [&](std::size_t place) { return place * stride % count; };
    const std::size_t diagonal =
        std::min<std::size_t>(launch.grid[1] > 1 ? launch.grid[0] + 1 : 1, count - 1);

    // Each of the wanted blocks changes places with the one whose turn it takes.
    std::size_t block = spread(turn);
    std::size_t third = spread(2);
    const auto exchange = [](std::size_t& value, std::size_t one, std::size_t other) {
        value = value == one ? other : value == other ? one : value;
    };
    exchange(block, spread(1), diagonal);
    exchange(third, spread(1), diagonal);
    if (count > 2 && diagonal != count - 1)
        exchange(block, third, count - 1);
    return block;
}

class TrialDevice final : public Device {
public:
    explicit TrialDevice(std::uint8_t* pages) : pages_(pages), result_(*reinterpret_cast<TrialResult*>(pages))
    {
    }

    void load(const std::string& binary) override
    {
        kernels_.load(binary);
        arrays_ = sharedArraysIn(binary);
    }

    // Each trial has a process of its own, so that a wrong reading which crashes costs nothing.
    WorkerReply run(WorkerJob& job) override
    {
        kernels_.map(job);
        std::memset(&result_, 0, sizeof result_);
        const pid_t child = fork();
        if (child == 0)
            trace(job);
        while (child > 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
        }
        std::vector<CodePlace*> places;
        for (TrialFinding& finding :
             std::span(result_.findings).first(std::min(result_.findingCount, result_.findings.size())))
            places.insert(places.end(), {&finding.place, &finding.otherPlace});
        for (TrialCost& cost :
             std::span(result_.costs).first(std::min(result_.costCount, result_.costs.size())))
            places.push_back(&cost.place);
        if (job.findsLines)
            findLines(kernels_.path(), places);
        return {};
    }

private:
    [[noreturn]] void trace(WorkerJob& job)
    {
        Tracer tracer(kernels_, arrays_, job, pages_);
        activeTracer = &tracer;
        catchFatalSignals();
        for (std::size_t number = job.isProbed ? job.launchCount - 1 : 0; number < job.launchCount;
             ++number) {
            WorkerLaunch& launch = job.launches.at(number);
            KernelcamCall call = kernels_.callFor(launch);
            call.print = [](const char*, __builtin_va_list) { return 0; };
            call.trace = [](const void* address, long bytes, KernelcamAccess access,
                            const void* instruction) {
                activeTracer->noteAccess(address, bytes, access, instruction);
            };
            tracer.beginLaunch(number);
            const std::clock_t end =
                std::clock() + static_cast<std::clock_t>(secondsForALaunch * CLOCKS_PER_SEC);
            const std::size_t count = job.isProbed ? 1 : launch.blockCount();
            for (std::size_t turn = 0; turn < count; ++turn) {
                // Asking for the time takes longer than a block of a few threads does.
                if (turn % std::max(64 / launch.threadCount(), 1U) == 0) {
                    if (turn > 2 && std::clock() > end)
                        break;
                    setitimer(ITIMER_PROF, &longestBlock, nullptr);
                }
                chooseBlock(call, job.isProbed
                                      ? job.probedBlock[0] + std::size_t{job.probedBlock[1]} * launch.grid[0]
                                      : blockInTurn(launch, turn));
                tracer.beginBlock(call, job.findsLines && turn == std::min<std::size_t>(1, count - 1));
                runBlock(kernels_.entry(number), launch, call, tracer);
                tracer.endBlock();
            }
        }
        result_.ending = TrialResult::Ending::Finished;
        _exit(0);
    }

    static void runBlock(KernelcamEntry* entry, const WorkerLaunch& launch, const KernelcamCall& call,
                         Tracer& tracer)
    {
        if (launch.synchronises) {
            FiberBlock::ofThisThread().run(entry, call, &tracer);
            return;
        }
        for (unsigned thread = 0; thread < launch.threadCount(); ++thread) {
            tracer.noteTurn(thread);
            entry(&call, thread, thread + 1);
        }
    }

    std::uint8_t* pages_;
    TrialResult& result_;
    CpuKernels kernels_;
    std::vector<SharedArray> arrays_;
};

} // namespace

std::unique_ptr<Device> makeTrialDevice(std::uint8_t* pages)
{
    return std::make_unique<TrialDevice>(pages);
}

} // namespace kernelcam
