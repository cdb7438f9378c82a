#include "user_code/worker_process.h"

#include "base/error.h"
#include "user_code/worker/protocol.h"

#include <csignal>
#include <dlfcn.h>
#include <fcntl.h>
#include <filesystem>
#include <fmt/format.h>
#include <link.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <utility>

namespace kernelcam {
namespace {

[[noreturn]] void failInSystem(std::string_view doing, int number = errno)
{
    throw Error(fmt::format("Cannot {} for the kernel: {}.", doing, std::generic_category().message(number)));
}

// This is the folder of the program or the library that holds this code. It is found at start-up, before
// anything can change the current folder.
const std::filesystem::path ownFolder = [] {
    Dl_info info{};
    link_map* map = nullptr;
    dladdr1(&ownFolder, &info, reinterpret_cast<void**>(&map), RTLD_DL_LINKMAP);
    std::error_code ignored;
    return std::filesystem::canonical(map != nullptr && *map->l_name != '\0' ? map->l_name : "/proc/self/exe",
                                      ignored)
        .parent_path();
}();

std::filesystem::path workerProgram()
{
    for (const char* folder : {".", KERNELCAM_WORKER_FROM_PROGRAM, KERNELCAM_WORKER_FROM_LIBRARY}) {
        if (std::filesystem::path path = ownFolder / folder / "kernelcam-worker";
            access(path.c_str(), X_OK) == 0)
            return path;
    }
    throw Error(
        "The program kernelcam-worker, which runs kernels, is missing. Build or install Kernelcam again.");
}

} // namespace

SharedFile::SharedFile(std::size_t mappedBytes)
    : descriptor_(memfd_create("kernelcam", MFD_CLOEXEC)), bytes_(mappedBytes)
{
    if (descriptor_ < 0)
        failInSystem("share memory");
    if (bytes_ == 0)
        return;
    void* memory = ftruncate(descriptor_, static_cast<off_t>(bytes_)) == 0
                       ? mmap(nullptr, bytes_, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor_, 0)
                       : MAP_FAILED;
    if (memory == MAP_FAILED) {
        const int cause = errno;
        close(descriptor_);
        failInSystem("share memory", cause);
    }
    data_ = static_cast<std::uint8_t*>(memory);
}

SharedFile::~SharedFile()
{
    if (data_ != nullptr)
        munmap(data_, bytes_);
    close(descriptor_);
}

void SharedFile::write(std::string_view bytes) const
{
    if (pwrite(descriptor_, bytes.data(), bytes.size(), 0) != std::ssize(bytes))
        failInSystem("share memory");
}

WorkerProcess::WorkerProcess(const std::vector<std::string>& arguments, const std::vector<int>& files)
{
    std::vector<std::string> words = arguments;
    words.insert(words.begin(), workerProgram());
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
        failInSystem("start a process");

    // Each descriptor is first moved out of the way, since it may have the number that another is to get.
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    std::vector<int> given{ends[1]};
    given.insert(given.end(), files.begin(), files.end());
    int number = workerSocket;
    for (int& descriptor : given) {
        descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, workerBinary + 1);
        posix_spawn_file_actions_adddup2(&actions, descriptor, number++);
    }
    while (number <= workerBinary)
        posix_spawn_file_actions_addclose(&actions, number++);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO,
                                     STDOUT_FILENO); // A kernel's printf must not spoil a piped video.

    // In a process group of its own, the worker does not get the terminal's Ctrl+C, and can be killed
    // together with its compiler.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    const int error = posix_spawn(&id_, pointers.front(), &actions, &attributes, pointers.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    std::ranges::for_each(given, close);
    close(ends[1]);
    socket_ = ends[0];
    if (error != 0) {
        close(socket_);
        failInSystem("start a process", error);
    }
}

WorkerProcess::~WorkerProcess()
{
    close(socket_);
    if (id_ == 0)
        return;
    kill(-id_, SIGKILL);
    // A process takes a while to give up a GPU, and a frame must not wait for that.
    std::thread([id = id_] { waitpid(id, nullptr, 0); }).detach();
}

void WorkerProcess::send(std::span<const std::byte> message) const
{
    ::send(socket_, message.data(), message.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
}

WorkerProcess::Heard WorkerProcess::receive(std::span<std::byte> message,
                                            std::chrono::milliseconds patience) const
{
    pollfd waited{socket_, POLLIN, 0};
    if (poll(&waited, 1, static_cast<int>(patience.count())) <= 0)
        return Heard::Nothing;
    return recv(socket_, message.data(), message.size(), 0) == std::ssize(message) ? Heard::Message
                                                                                   : Heard::End;
}

int WorkerProcess::endStatus()
{
    kill(-id_, SIGKILL); // It does not change the status of a process that is ending already.
    int status = 0;
    while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
    }
    id_ = 0;
    return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

} // namespace kernelcam
