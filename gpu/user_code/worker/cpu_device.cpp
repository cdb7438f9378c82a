#include "user_code/worker/cpu_kernels.h"
#include "user_code/worker/device.h"
#include "user_code/worker/fiber_block.h"

#include <atomic>
#include <chrono>
#include <cstdio>
#include <oneapi/tbb/parallel_for.h>

namespace kernelcam {
namespace {

// A kernel may print from every thread, and only the first lines are ever shown.
std::atomic<int> printsLeft = 0;

int printSome(const char* format, __builtin_va_list values)
{
    return printsLeft.load(std::memory_order_relaxed) > 0 && printsLeft.fetch_sub(1) > 0
               ? std::vprintf(format, values)
               : 0;
}

class CpuDevice final : public Device {
public:
    explicit CpuDevice(std::uint8_t* pages) : progress_(*reinterpret_cast<WorkerProgress*>(pages)) {}

    void load(const std::string& binary) override { kernels_.load(binary); }

    WorkerReply run(WorkerJob& job) override
    {
        kernels_.map(job);
        printsLeft = sizeof WorkerReply::printed;
        const auto start = std::chrono::steady_clock::now();
        for (std::size_t i = 0; i < job.launchCount; ++i)
            launch(kernels_.entry(i), job.launches.at(i));
        WorkerReply reply{};
        reply.ms =
            std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
        return reply;
    }

private:
    void launch(KernelcamEntry* entry, WorkerLaunch& launch)
    {
        KernelcamCall first = kernels_.callFor(launch);
        first.print = printSome;
        tbb::parallel_for(std::size_t{0}, launch.blockCount(), [&](std::size_t block) {
            KernelcamCall call = first;
            chooseBlock(call, block);
            if (launch.synchronises)
                FiberBlock::ofThisThread().run(entry, call);
            else
                entry(&call, 0, launch.threadCount());
            if (block % 64 == 0 || launch.threadCount() > 64)
                std::atomic_ref(progress_).fetch_add(1, std::memory_order_relaxed);
        });
    }

    WorkerProgress& progress_;
    CpuKernels kernels_;
};

} // namespace

std::unique_ptr<Device> makeCpuDevice(std::uint8_t* pages)
{
    return std::make_unique<CpuDevice>(pages);
}

} // namespace kernelcam
