#pragma once

#include "base/text.h"
#include "common/files.h"
#include "source/source.h"
#include <cstring>

#include <linux/videodev2.h>

// Kernel headers before Linux 5.8, such as conda-forge's, lack this flag, but the running kernel may set it.
#ifndef V4L2_CAP_IO_MC
#define V4L2_CAP_IO_MC 0x20000000
#endif

namespace kernelcam {

// Throws SourceUnavailable, with the message and the remedy that fit a system error.
[[noreturn]] void throwCameraError(std::string_view camera, int errorNumber);

std::string unfedMessage(std::string_view camera);
std::string rawSensorMessage(std::string_view camera);

// Drivers do not promise a terminating zero in their arrays of text.
inline std::string driverText(std::span<const std::uint8_t> array)
{
    const auto* letters = reinterpret_cast<const char*>(array.data());
    return std::string(trimmed({letters, strnlen(letters, array.size())}));
}

// Asks a V4L2 node what OpenCV cannot: its name and modes, and why it will not open.
class V4l2Device {
public:
    explicit V4l2Device(const Path& path);
    V4l2Device(const Path& path, Descriptor file); // This is for a node that is open already.

    const std::string& name() const { return name_; }
    const std::string& bus() const { return bus_; }
    const std::string& label() const { return label_; } // Returns the camera's name and node, for messages.
    int descriptor() const { return file_.get(); }

    // This is false for the metadata node that most webcams have beside their real one.
    bool givesPictures() const { return (capabilities_ & V4L2_CAP_VIDEO_CAPTURE) != 0; }
    // Such a node streams only after a graph of other devices has been set up, as libcamera does.
    bool isRawSensor() const { return (capabilities_ & V4L2_CAP_IO_MC) != 0; }
    // A v4l2loopback device is a virtual camera, which another program feeds.
    bool isLoopback() const { return isLoopback_; }
    bool isUnfed() const;

    // Returns the modes whose format can be decoded, largest and fastest first.
    std::vector<Mode> modes() const;
    void requestMode(const Mode& mode) const;
    void requestRate(double fps) const;
    v4l2_pix_format grantedFormat() const;
    Mode grantedMode() const;

    // Both make an ioctl. The first reports whether it worked, and the second throws if it did not.
    bool ask(unsigned long request, void* argument) const;
    void demand(unsigned long request, void* argument) const;

private:
    std::vector<Size> sizesOf(std::uint32_t fourcc) const;
    std::vector<double> ratesOf(std::uint32_t fourcc, Size size) const;

    Descriptor file_;
    std::string name_;
    std::string bus_;
    std::string label_;
    std::uint32_t capabilities_ = 0;
    bool isLoopback_ = false;
};

} // namespace kernelcam
