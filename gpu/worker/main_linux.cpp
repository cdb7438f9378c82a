// kernelcam-worker compiles and runs the kernels that users write. A wild pointer ruins a CUDA context for
// good, and only ending its process stops an endless loop, so these things happen here and not in the engine.
#include "worker/compilers.h"
#include "worker/device.h"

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

int compile(const std::string& folder, const std::string& architecture, const std::string& function)
{
    if (chdir(folder.c_str()) != 0 || std::freopen("log", "w", stderr) == nullptr)
        return EXIT_FAILURE;
    limit(RLIMIT_CPU, compilerSeconds);
    limit(RLIMIT_DATA, rlim_t{1} << 30);
    limit(RLIMIT_FSIZE, rlim_t{64} << 20);
    return architecture.empty() ? compileForCpu() : compileForGpu(architecture, function);
}

template <typename Message> bool receive(Message& message)
{
    return recv(workerSocket, &message, sizeof message, 0) == sizeof message;
}

void answer(const WorkerReply& reply)
{
    std::fflush(stdout);
    send(workerSocket, &reply, sizeof reply, MSG_NOSIGNAL);
}

// The kernel is given pictures of the worker's own, each of its exact size, so that it is caught if it
// strays.
class Launcher {
public:
    Launcher(Device& device, std::uint8_t* exchange, std::size_t pictureBytes)
        : device_(device), exchange_(exchange), pictureBytes_(pictureBytes)
    {
    }

    WorkerReply run(WorkerLaunch& launch)
    {
        if (launch.newBinaryBytes > 0) {
            std::string binary(launch.newBinaryBytes, '\0');
            if (pread(workerBinary, binary.data(), binary.size(), 0) != std::ssize(binary))
                throw std::runtime_error("The compiled kernel could not be read.");
            device_.load(binary, launch.symbol.data());
        }
        const std::size_t pixels = std::size_t{1} * launch.width * launch.height;
        std::vector<void*> arguments;
        for (int input = 1; input <= launch.inputCount; ++input) {
            Picture& picture = sized(pictures_.at(input), pixels * launch.channels.at(input));
            device_.copy(picture.address, exchange_ + input * pictureBytes_, picture.bytes);
            arguments.push_back(static_cast<void*>(&picture.address));
        }

        // A frozen frame is filtered again and again, and must start from the same output each time.
        Picture& output = sized(pictures_[0], pixels * launch.channels[0]);
        const Picture& before = sized(before_, output.bytes);
        if (launch.start == OutputStart::Zeros)
            device_.clear(before.address, before.bytes);
        if (launch.start == OutputStart::LastResult)
            device_.copy(before.address, output.address, output.bytes);
        else
            device_.copy(output.address, before.address, output.bytes);

        arguments.insert(arguments.end(),
                         {static_cast<void*>(&output.address), &launch.width, &launch.height});
        for (std::uint32_t& slider : std::span(launch.sliders).first(launch.sliderCount))
            arguments.push_back(&slider);
        device_.launch(launch, arguments);
        device_.copy(exchange_, output.address, output.bytes);
        return device_.finish();
    }

private:
    struct Picture {
        std::shared_ptr<std::uint8_t> memory;
        void* address = nullptr;
        std::size_t bytes = 0;
    };

    Picture& sized(Picture& picture, std::size_t bytes)
    {
        if (picture.bytes != bytes) {
            picture = {device_.allocate(bytes), nullptr, bytes};
            picture.address = picture.memory.get();
            device_.clear(picture.address, bytes);
        }
        return picture;
    }

    Device& device_;
    std::uint8_t* exchange_;
    std::size_t pictureBytes_;
    std::array<Picture, 3> pictures_;
    Picture before_;
};

void serve()
{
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
    void* pages = mmap(nullptr, picturesOffset + 3 * setup.pictureBytes, PROT_READ | PROT_WRITE, MAP_SHARED,
                       workerPages, 0);
    if (pages == MAP_FAILED)
        throw std::bad_alloc();
    const std::unique_ptr<Device> device =
        setup.gpu < 0 ? makeCpuDevice(*static_cast<WorkerProgress*>(pages)) : makeCudaDevice(setup.gpu);
    std::uint8_t* onDevice = setup.offersDeviceMemory ? device->open(setup.deviceMemory) : nullptr;
    WorkerReply ready{};
    ready.usesDeviceMemory = onDevice != nullptr;
    answer(ready);

    Launcher launcher(*device,
                      onDevice != nullptr ? onDevice : static_cast<std::uint8_t*>(pages) + picturesOffset,
                      setup.pictureBytes);
    for (WorkerLaunch launch{}; receive(launch);)
        answer(launcher.run(launch));
}

} // namespace
} // namespace kernelcam

int main(int argc, char** argv)
try {
    kernelcam::limit(RLIMIT_CORE, 0);
    kernelcam::closeInheritedFiles();
    const std::vector<std::string> words(argv + 1, argv + argc);
    if (words.size() == 4 && words[0] == "compile")
        _exit(kernelcam::compile(words[1], words[2], words[3]));
    if (words.size() == 1 && words[0] == "run") {
        kernelcam::serve();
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
