#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <sys/types.h>
#include <vector>

namespace kernelcam {

// Holds memory that another process can map through its descriptor. Throws Error.
class SharedFile {
public:
    explicit SharedFile(std::size_t mappedBytes = 0);
    SharedFile(const SharedFile&) = delete;
    SharedFile& operator=(const SharedFile&) = delete;
    ~SharedFile();

    int descriptor() const { return descriptor_; }
    std::uint8_t* data() const { return data_; }
    void write(std::string_view bytes) const;

private:
    int descriptor_;
    std::size_t bytes_;
    std::uint8_t* data_ = nullptr;
};

// Holds a running kernelcam-worker, and a socket to it. Destroying this kills the worker, and all that it has
// started.
class WorkerProcess {
public:
    // `files` become its descriptors after the socket. Throws Error.
    explicit WorkerProcess(const std::vector<std::string>& arguments, const std::vector<int>& files = {});
    WorkerProcess(const WorkerProcess&) = delete;
    WorkerProcess& operator=(const WorkerProcess&) = delete;
    ~WorkerProcess();

    // If the worker has ended, the next receive() says so.
    void send(std::span<const std::byte> message) const;

    enum class Heard : std::uint8_t { Message, Nothing, End };
    Heard receive(std::span<std::byte> message, std::chrono::milliseconds patience) const;

    // Call this after the worker has ended. It returns the exit status, or the negative of the signal that
    // ended it.
    int endStatus();

private:
    pid_t id_ = 0;
    int socket_ = -1;
};

} // namespace kernelcam
