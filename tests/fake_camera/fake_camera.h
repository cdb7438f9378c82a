#pragma once

#include <linux/videodev2.h>

#include <atomic>
#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

namespace kernelcam::test {

// This is a V4L2 driver inside the test, beneath both OpenCV and our own calls. Its node is a FIFO, which
// gives poll() and select() their meaning, and this library answers ioctl() and mmap() on it.
class FakeCamera {
public:
    using Bytes = std::vector<std::uint8_t>;

    struct Format {
        std::uint32_t fourcc;
        unsigned width;
        unsigned height;
        unsigned fps = 30;
        unsigned stride = 0;
        int streamError = 0; // Starting a stream in this format fails with this error.
    };

    struct Design {
        std::vector<Format> formats;
        std::function<Bytes(unsigned sequence)> frame;
        std::string name = "Fake Cam";
        std::string bus = "usb-1";
        bool isMetadataNode = false;
        unsigned ycbcrEncoding = V4L2_YCBCR_ENC_DEFAULT;
        std::uint32_t moreCapabilities = 0;
        std::uint32_t brokenControl = 0; // Its query fails, which ends the driver's list there.
        bool hasMotor = false;
        bool forgetsBrightness = false; // It goes back to its default as a stream's first frame is made.
        std::function<bool(unsigned sequence)> isMarkedDamaged = [](unsigned) { return false; };
        std::function<bool(unsigned sequence)> isLost = [](unsigned) { return false; };
    };

    FakeCamera(std::filesystem::path node, Design design);
    FakeCamera(const FakeCamera&) = delete;
    FakeCamera& operator=(const FakeCamera&) = delete;
    ~FakeCamera(); // Unplugs it.

    void setBusy(bool busy) { busy_ = busy; }
    void setStalled(bool stalled) { stalled_ = stalled; }
    bool isStreaming() const { return streaming_; }
    int control(std::uint32_t id);
    int writesTo(std::uint32_t id);

    // For the replaced system calls. Returns an error number, or 0.
    int answer(unsigned request, void* argument);
    int memory() const { return memory_; }

private:
    int answerAboutFormats(unsigned request, void* argument);
    int answerAboutBuffers(unsigned request, void* argument);
    int answerAboutControls(unsigned request, void* argument);
    void produce(const std::stop_token& stop);

    std::filesystem::path node_;
    Design design_;
    Format format_;
    int fifo_ = -1;
    int memory_;
    std::atomic<bool> busy_ = false;
    std::atomic<bool> stalled_ = false;

    std::mutex mutex_;
    std::atomic<bool> streaming_ = false;
    std::deque<unsigned> queued_;
    std::deque<v4l2_buffer> filled_;
    unsigned sequence_ = 0;
    std::map<std::uint32_t, int> controls_;
    std::map<std::uint32_t, int> writes_;
    std::jthread producer_;
};

} // namespace kernelcam::test
