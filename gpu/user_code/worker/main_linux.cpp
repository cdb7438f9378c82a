// kernelcam-worker compiles and runs the kernels that users write. A wild pointer ruins a CUDA context for
// good, and only ending its process stops an endless loop, so these things happen here and not in the engine.
#include "user_code/worker/compilers.h"
#include "user_code/worker/device.h"

#include <csignal>
#include <cstdio>
#include <filesystem>
#include <poll.h>
#include <stdexcept>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <thread>
#include <unistd.h>
#include <vector>

namespace kernelcam {
namespace {

void limit(int resource, rlim_t most)
{
    const rlimit both{most, most};
    setrlimit(resource, &both);
}

// A camera or a pipe that the engine's process has open would otherwise stay open for as long as the worker
// runs.
void closeInheritedFiles()
{
    std::vector<int> descriptors;
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd"))
        descriptors.push_back(std::stoi(entry.path().filename()));
    for (const int descriptor : descriptors) {
        if (descriptor > workerBinary)
            close(descriptor);
    }
}

int compile(const std::string& folder, const std::string& target, std::span<const std::string> functions)
{
    if (chdir(folder.c_str()) != 0 || std::freopen("log", "w", stderr) == nullptr)
        return EXIT_FAILURE;
    limit(RLIMIT_CPU, compilerSeconds);
    limit(RLIMIT_DATA, rlim_t{1} << 30);
    limit(RLIMIT_FSIZE, rlim_t{64} << 20);
    return target.empty() || target == tracedTarget ? compileForCpu(target == tracedTarget)
                                                    : compileForGpu(target, functions);
}

template <typename Message> bool receive(Message& message)
{
    return recv(workerSocket, &message, sizeof message, 0) == sizeof message;
}

// What the kernels print goes to a file in memory, from which each reply takes the start.
void collectPrinting()
{
    dup2(memfd_create("printed", 0), STDOUT_FILENO);
    setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
}

void answer(WorkerReply reply)
{
    std::fflush(stdout);
    if (const off_t bytes = lseek(STDOUT_FILENO, 0, SEEK_CUR); bytes > 0) {
        reply.printedMore = pread(STDOUT_FILENO, reply.printed.data(), reply.printed.size() - 1, 0) < bytes;
        lseek(STDOUT_FILENO, ftruncate(STDOUT_FILENO, 0) == 0 ? 0 : bytes, SEEK_SET);
    }
    send(workerSocket, &reply, sizeof reply, MSG_NOSIGNAL);
}

// A kernel that traps, as a failed assertion does, has often just printed why.
void answerTrap(int /*signal*/)
{
    WorkerReply reply{};
    std::string_view(
        "The kernel stopped itself, or ran off the end of a function that should return a value.")
        .copy(reply.failure.data(), reply.failure.size() - 1);
    if (pread(STDOUT_FILENO, reply.printed.data(), reply.printed.size() - 1, 0) >= 0)
        send(workerSocket, &reply, sizeof reply, MSG_NOSIGNAL);
    _exit(EXIT_FAILURE);
}

std::string readBinary(std::size_t bytes)
{
    std::string binary(bytes, '\0');
    if (pread(workerBinary, binary.data(), binary.size(), 0) != std::ssize(binary))
        throw std::runtime_error("The compiled kernel could not be read.");
    return binary;
}

void serve(bool isTrial)
{
    collectPrinting();
    std::signal(SIGILL, answerTrap);
    std::signal(SIGTRAP, answerTrap);

    // If the engine's process dies, a kernel that never ends must not outlive it.
    std::thread([] {
        pollfd engine{workerSocket, POLLRDHUP, 0};
        while (poll(&engine, 1, -1) <= 0) {
        }
        _exit(EXIT_SUCCESS);
    }).detach();

    WorkerSetup setup{};
    if (!receive(setup))
        return;
    void* mapped =
        mmap(nullptr, arenaOffset + setup.arenaBytes, PROT_READ | PROT_WRITE, MAP_SHARED, workerPages, 0);
    if (mapped == MAP_FAILED)
        throw std::bad_alloc();
    auto* pages = static_cast<std::uint8_t*>(mapped);
    const std::unique_ptr<Device> device = isTrial         ? makeTrialDevice(pages)
                                           : setup.gpu < 0 ? makeCpuDevice(pages)
                                                           : makeCudaDevice(setup, pages);
    WorkerReply ready{};
    ready.usesDeviceMemory = device->usesDeviceMemory();
    answer(ready);

    for (const auto job = std::make_unique<WorkerJob>(); receive(*job);) {
        if (job->newBinaryBytes > 0)
            device->load(readBinary(job->newBinaryBytes));
        answer(device->run(*job));
    }
}

} // namespace
} // namespace kernelcam

int main(int argc, char** argv)
try {
    kernelcam::limit(RLIMIT_CORE, 0);
    kernelcam::closeInheritedFiles();
    const std::vector<std::string> words(argv + 1, argv + argc);
    if (words.size() >= 4 && words[0] == "compile")
        _exit(kernelcam::compile(words[1], words[2], std::span(words).subspan(3)));
    if (words.size() == 1 && (words[0] == "run" || words[0] == "try")) {
        kernelcam::serve(words[0] == "try");
        return EXIT_SUCCESS;
    }
    std::fputs("Kernelcam starts this program by itself, to run the kernels that you write.\n", stderr);
    return 2;
} catch (const std::exception& error) {
    kernelcam::WorkerReply reply{};
    const bool isMemory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
    std::string_view(isMemory ? "There is not enough memory for the kernel's pictures." : error.what())
        .copy(reply.failure.data(), reply.failure.size() - 1);
    kernelcam::answer(reply);
    return EXIT_FAILURE;
}
