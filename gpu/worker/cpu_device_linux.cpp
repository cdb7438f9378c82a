#include "worker/device.h"
#include "worker/headers/cpu_call.h"

#include <atomic>
#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <chrono>
#include <cstring>
#include <dlfcn.h>
#include <oneapi/tbb/parallel_for.h>
#include <sys/mman.h>
#include <unistd.h>
#include <vector>

namespace kernelcam {
namespace {

namespace context = boost::context;

// Runs a block whose threads wait for each other. Each is a fiber, and they take turns from one
// __syncthreads() to the next.
class FiberBlock {
public:
    static FiberBlock& ofThisThread()
    {
        thread_local FiberBlock block;
        return block;
    }

    static void synchronise()
    {
        context::fiber& scheduler = ofThisThread().scheduler_;
        context::fiber back = std::move(scheduler).resume();
        scheduler = std::move(back);
    }

    void run(KernelcamEntry* entry, const KernelcamCall& call)
    {
        const unsigned count = call.blockSize[0] * call.blockSize[1];
        while (stacks_.size() < count) {
            stacks_.push_back(context::protected_fixedsize_stack(stackBytes).allocate());
            // Stacks that all began at the start of a page would fight over the same few lines of the cache.
            const std::size_t stagger = stacks_.size() % 16 * 256;
            stacks_.back().sp = static_cast<char*>(stacks_.back().sp) - stagger;
            stacks_.back().size -= stagger;
        }
        for (unsigned thread = 0; thread < count; ++thread) {
            fibers_.emplace_back(std::allocator_arg, LentStack{stacks_[thread]},
                                 [this, entry, &call, thread](context::fiber&& from) {
                                     scheduler_ = std::move(from);
                                     entry(&call, thread, thread + 1);
                                     return std::move(scheduler_);
                                 });
        }
        while (!fibers_.empty()) {
            for (context::fiber& fiber : fibers_)
                fiber = std::move(fiber).resume();
            std::erase_if(fibers_, [](const context::fiber& fiber) { return !fiber; });
        }
    }

private:
    static constexpr std::size_t stackBytes = 256 << 10;

    struct LentStack {
        context::stack_context stack;

        context::stack_context allocate() const { return stack; }
        static void deallocate(context::stack_context& /*lent*/) {}
    };

    std::vector<context::stack_context> stacks_;
    std::vector<context::fiber> fibers_;
    context::fiber scheduler_;
};

class CpuDevice final : public Device {
public:
    explicit CpuDevice(WorkerProgress& progress) : progress_(progress) {}

    std::uint8_t* open(const DeviceMemoryHandle& /*handle*/) override { return nullptr; }

    // The memory ends where a large forbidden zone begins, so that a wrong index crashes at once and does no
    // harm.
    std::shared_ptr<std::uint8_t> allocate(std::size_t bytes) override
    {
        constexpr std::size_t zone = 256 << 20;
        const auto page = static_cast<std::size_t>(getpagesize());
        const std::size_t usable = (bytes + page - 1) / page * page;
        void* all =
            mmap(nullptr, usable + 2 * zone, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        std::uint8_t* first = static_cast<std::uint8_t*>(all) + zone;
        if (all == MAP_FAILED || mprotect(first, usable, PROT_READ | PROT_WRITE) != 0)
            throw std::bad_alloc();
        return {first + (usable - bytes) / 16 * 16,
                [all, usable](std::uint8_t*) { munmap(all, usable + 2 * zone); }};
    }

    // The loader knows a library by its name, so the new one is opened under another before the old one is
    // closed.
    void load(const std::string& binary, const char* /*symbol*/) override
    {
        const int file = memfd_create("kernel", 0);
        const std::string name = "/proc/self/fd/" + std::string(++loads_ % 1000, '/') + std::to_string(file);
        void* library = write(file, binary.data(), binary.size()) == std::ssize(binary)
                            ? dlopen(name.c_str(), RTLD_NOW)
                            : nullptr;
        close(file);
        entry_ =
            library != nullptr ? reinterpret_cast<KernelcamEntry*>(dlsym(library, "kernelcam_run")) : nullptr;
        if (entry_ == nullptr)
            throw std::runtime_error("The compiled kernel could not be loaded.");
        if (library_ != nullptr)
            dlclose(library_);
        library_ = library;
    }

    void copy(void* to, const void* from, std::size_t bytes) override { std::memcpy(to, from, bytes); }
    void clear(void* memory, std::size_t bytes) override { std::memset(memory, 0, bytes); }

    void launch(const WorkerLaunch& launch, std::span<void*> arguments) override
    {
        const auto start = std::chrono::steady_clock::now();
        const unsigned width = launch.blockWidth;
        const unsigned height = launch.blockHeight;
        const unsigned columns = (launch.width + width - 1) / width;
        const unsigned rows = (launch.height + height - 1) / height;
        tbb::parallel_for(0U, columns * rows, [&](unsigned block) {
            const KernelcamCall call{arguments.data(),
                                     {width, height},
                                     {columns, rows},
                                     {block % columns, block / columns},
                                     launch.synchronises ? FiberBlock::synchronise : +[] {}};
            if (launch.synchronises)
                FiberBlock::ofThisThread().run(entry_, call);
            else
                entry_(&call, 0, width * height);
            if (block % columns == 0 || width * height > 64)
                std::atomic_ref(progress_).fetch_add(1, std::memory_order_relaxed);
        });
        reply_.ms =
            std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    }

    WorkerReply finish() override { return reply_; }

private:
    WorkerProgress& progress_;
    unsigned loads_ = 0;
    void* library_ = nullptr;
    KernelcamEntry* entry_ = nullptr;
    WorkerReply reply_{};
};

} // namespace

std::unique_ptr<Device> makeCpuDevice(WorkerProgress& progress)
{
    return std::make_unique<CpuDevice>(progress);
}

} // namespace kernelcam
