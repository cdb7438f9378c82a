#pragma once

#include "common/files.h"
#include "source/source.h"

#include <linux/videodev2.h>

namespace kernelcam {

// Throws SourceUnavailable, with the message and the remedy that fit a system error.
[[noreturn]] void throwCameraError(std::string_view camera, int errorNumber);

// Asks a V4L2 node what OpenCV cannot: its name, modes and controls, and why it will not open.
class V4l2Device {
public:
    explicit V4l2Device(const Path& path);

    const std::string& name() const { return name_; }
    const std::string& bus() const { return bus_; }
    const std::string& label() const { return label_; } // Its name and node, for messages.
    int descriptor() const { return file_.get(); }

    // False for the metadata node that most webcams have beside their real one.
    bool givesPictures() const { return givesPictures_; }

    // Those whose format can be decoded, largest and fastest first.
    std::vector<Mode> modes() const;
    void requestMode(const Mode& mode) const;
    v4l2_pix_format grantedFormat() const;
    Mode grantedMode() const;

    std::vector<CameraControl> controls() const;
    void setControls(const ControlValues& values) const;

    // An ioctl: one reports whether it worked, and the other throws if not.
    bool ask(unsigned long request, void* argument) const;
    void demand(unsigned long request, void* argument) const;

private:
    std::vector<Size> sizesOf(std::uint32_t fourcc) const;
    std::vector<double> ratesOf(std::uint32_t fourcc, Size size) const;

    Descriptor file_;
    std::string name_;
    std::string bus_;
    std::string label_;
    bool givesPictures_ = false;
};

} // namespace kernelcam
