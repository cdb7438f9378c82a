#include "fake_camera/fake_camera.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdarg>
#include <cstring>
#include <span>

namespace kernelcam::test {
namespace {

constexpr unsigned bufferCount = 4;
constexpr unsigned bufferBytes = 1 << 22;

struct Registry {
    std::mutex mutex;
    std::map<ino_t, FakeCamera*> cameras;
};

Registry& registry()
{
    static auto* instance = new Registry; // Libraries still make system calls while the process exits.
    return *instance;
}

ino_t fifoInode(int descriptor)
{
    struct stat facts{};
    return descriptor >= 0 && fstat(descriptor, &facts) == 0 && S_ISFIFO(facts.st_mode) ? facts.st_ino : 0;
}

template <typename Use> bool withCameraAt(int descriptor, Use use)
{
    const ino_t inode = fifoInode(descriptor);
    if (inode == 0)
        return false;
    const std::scoped_lock lock(registry().mutex);
    const auto found = registry().cameras.find(inode);
    if (found != registry().cameras.end())
        use(*found->second);
    return found != registry().cameras.end();
}

// V4L2's names have room for 32 bytes.
void write(void* name, const std::string& text)
{
    std::memcpy(name, text.c_str(), std::min<std::size_t>(text.size() + 1, 32));
}

struct ControlDesign {
    std::uint32_t id;
    const char* name;
    unsigned type;
    int max;
    int initial;
};

// The manual value comes before its switch, which is the awkward order for restoring them.
constexpr std::array<ControlDesign, 5> controlDesigns{{
    {V4L2_CID_BRIGHTNESS, "Brightness", V4L2_CTRL_TYPE_INTEGER, 255, 128},
    {V4L2_CID_POWER_LINE_FREQUENCY, "Power Line Frequency", V4L2_CTRL_TYPE_MENU, 2, 1},
    {V4L2_CID_FOCUS_ABSOLUTE, "Focus", V4L2_CTRL_TYPE_INTEGER, 100, 10},
    {V4L2_CID_FOCUS_AUTO, "Focus, Automatic", V4L2_CTRL_TYPE_BOOLEAN, 1, 1},
    {V4L2_CID_PAN_SPEED, "Pan, Speed", V4L2_CTRL_TYPE_INTEGER, 10, 1},
}};

} // namespace

FakeCamera::FakeCamera(std::filesystem::path node, Design design)
    : node_(std::move(node)), design_(std::move(design)), format_(design_.formats.front()),
      memory_(memfd_create("fake-camera", MFD_CLOEXEC))
{
    for (const ControlDesign& control : controlDesigns)
        controls_[control.id] = control.initial;
    // The node has another name until it can answer, or a watcher could find it and get no reply.
    const std::filesystem::path unborn = node_.string() + ".new";
    if (ftruncate(memory_, off_t{bufferCount} * bufferBytes) != 0 || mkfifo(unborn.c_str(), 0600) != 0)
        throw std::system_error(errno, std::generic_category());
    fifo_ = open(unborn.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC);
    const std::scoped_lock lock(registry().mutex);
    registry().cameras[fifoInode(fifo_)] = this;
    std::filesystem::rename(unborn, node_);
    producer_ = std::jthread([this](const std::stop_token& stop) { produce(stop); });
}

FakeCamera::~FakeCamera()
{
    producer_ = {};
    unlink(node_.c_str());
    const std::scoped_lock lock(registry().mutex);
    registry().cameras.erase(fifoInode(fifo_));
    std::ignore = ::write(fifo_, "x", 1); // Like a real one, it is now always ready, and always fails.
    close(fifo_);
    close(memory_);
}

int FakeCamera::control(std::uint32_t id)
{
    const std::scoped_lock lock(mutex_);
    return controls_.at(id);
}

int FakeCamera::writesTo(std::uint32_t id)
{
    const std::scoped_lock lock(mutex_);
    return writes_[id];
}

void FakeCamera::produce(const std::stop_token& stop)
{
    while (!stop.stop_requested()) {
        std::this_thread::sleep_for(std::chrono::milliseconds(30));
        const std::scoped_lock lock(mutex_);
        if (!streaming_ || stalled_ || queued_.empty())
            continue;
        v4l2_buffer buffer{};
        buffer.sequence = sequence_++;
        if (buffer.sequence == 0 && design_.forgetsBrightness)
            controls_[V4L2_CID_BRIGHTNESS] = controlDesigns.front().initial;
        if (design_.isLost(buffer.sequence))
            continue;
        const Bytes frame = design_.frame(buffer.sequence);
        buffer.index = queued_.front();
        buffer.bytesused = frame.size();
        buffer.flags =
            V4L2_BUF_FLAG_DONE | (design_.isMarkedDamaged(buffer.sequence) ? V4L2_BUF_FLAG_ERROR : 0);
        std::ignore = pwrite(memory_, frame.data(), frame.size(), off_t{buffer.index} * bufferBytes);
        filled_.push_back(buffer);
        queued_.pop_front();
        std::ignore = ::write(fifo_, "x", 1);
    }
}

int FakeCamera::answer(unsigned request, void* argument)
{
    const std::scoped_lock lock(mutex_);
    if (busy_ && (request == VIDIOC_S_FMT || request == VIDIOC_REQBUFS))
        return EBUSY;
    if (request == VIDIOC_QUERYCAP) {
        auto& capability = *static_cast<v4l2_capability*>(argument);
        write(capability.card, design_.name);
        write(capability.bus_info, design_.bus);
        capability.capabilities =
            V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_META_CAPTURE | V4L2_CAP_STREAMING | V4L2_CAP_DEVICE_CAPS;
        capability.device_caps = V4L2_CAP_STREAMING | design_.moreCapabilities |
                                 (design_.isMetadataNode ? V4L2_CAP_META_CAPTURE : V4L2_CAP_VIDEO_CAPTURE);
        return 0;
    }
    int error = answerAboutFormats(request, argument);
    if (error == ENOTTY)
        error = answerAboutBuffers(request, argument);
    return error == ENOTTY ? answerAboutControls(request, argument) : error;
}

// Each format of the design is listed as if it were the only one of its kind.
int FakeCamera::answerAboutFormats(unsigned request, void* argument)
{
    const auto nth = [this](unsigned index, std::uint32_t fourcc = 0, unsigned width = 0) -> const Format* {
        for (const Format& format : design_.formats) {
            if ((fourcc == 0 || format.fourcc == fourcc) && (width == 0 || format.width == width) &&
                index-- == 0)
                return &format;
        }
        return nullptr;
    };
    const Format* found = &format_;
    if (request == VIDIOC_ENUM_FMT) {
        auto& entry = *static_cast<v4l2_fmtdesc*>(argument);
        found = nth(entry.index);
        entry.pixelformat = found != nullptr ? found->fourcc : 0;
    } else if (request == VIDIOC_ENUM_FRAMESIZES) {
        auto& entry = *static_cast<v4l2_frmsizeenum*>(argument);
        found = nth(entry.index, entry.pixel_format);
        entry.type = V4L2_FRMSIZE_TYPE_DISCRETE;
        if (found != nullptr)
            entry.discrete = {found->width, found->height};
    } else if (request == VIDIOC_ENUM_FRAMEINTERVALS) {
        auto& entry = *static_cast<v4l2_frmivalenum*>(argument);
        found = nth(entry.index, entry.pixel_format, entry.width);
        entry.type = V4L2_FRMIVAL_TYPE_DISCRETE;
        if (found != nullptr)
            entry.discrete = {1, found->fps};
    } else if (request == VIDIOC_G_PARM || request == VIDIOC_S_PARM) {
        static_cast<v4l2_streamparm*>(argument)->parm.capture.timeperframe = {1, format_.fps};
    } else if (request == VIDIOC_G_FMT || request == VIDIOC_S_FMT) {
        v4l2_pix_format& pixels = static_cast<v4l2_format*>(argument)->fmt.pix;
        const Format* exact = nth(0, pixels.pixelformat, pixels.width);
        if (const Format* nearest = exact != nullptr ? exact : nth(0, pixels.pixelformat);
            request == VIDIOC_S_FMT && nearest != nullptr)
            format_ = *nearest;
        pixels = {};
        pixels.width = format_.width;
        pixels.height = format_.height;
        pixels.pixelformat = format_.fourcc;
        pixels.bytesperline = format_.stride;
        pixels.sizeimage = bufferBytes;
        pixels.ycbcr_enc = design_.ycbcrEncoding;
    } else {
        return ENOTTY;
    }
    return found != nullptr ? 0 : EINVAL;
}

int FakeCamera::answerAboutBuffers(unsigned request, void* argument)
{
    auto* buffer = static_cast<v4l2_buffer*>(argument);
    std::array<char, bufferCount> signals{};
    switch (request) {
    case VIDIOC_REQBUFS:
    case VIDIOC_STREAMOFF:
        streaming_ = false;
        queued_.clear();
        filled_.clear();
        std::ignore = read(fifo_, signals.data(), signals.size());
        return 0;
    case VIDIOC_STREAMON:
        if (!streaming_)
            sequence_ = 0;
        streaming_ = format_.streamError == 0;
        return format_.streamError;
    case VIDIOC_QBUF: queued_.push_back(buffer->index); return 0;
    case VIDIOC_DQBUF:
        if (filled_.empty())
            return EAGAIN;
        buffer->index = filled_.front().index;
        answerAboutBuffers(VIDIOC_QUERYBUF, buffer);
        filled_.pop_front();
        std::ignore = read(fifo_, signals.data(), 1);
        return 0;
    case VIDIOC_QUERYBUF:
        if (const auto filled = std::ranges::find(filled_, buffer->index, &v4l2_buffer::index);
            filled != filled_.end()) {
            buffer->flags = filled->flags;
            buffer->sequence = filled->sequence;
            buffer->bytesused = filled->bytesused;
        }
        buffer->length = bufferBytes;
        buffer->m.offset = buffer->index * bufferBytes;
        return buffer->index < bufferCount ? 0 : EINVAL;
    default: return ENOTTY;
    }
}

int FakeCamera::answerAboutControls(unsigned request, void* argument)
{
    const auto inactive = [this](std::uint32_t id) {
        return id == V4L2_CID_FOCUS_ABSOLUTE && controls_[V4L2_CID_FOCUS_AUTO] != 0;
    };
    auto* control = static_cast<v4l2_control*>(argument);
    if (request == VIDIOC_QUERYCTRL) {
        auto& query = *static_cast<v4l2_queryctrl*>(argument);
        const auto* next =
            (query.id & V4L2_CTRL_FLAG_NEXT_CTRL) != 0
                ? std::ranges::upper_bound(controlDesigns, query.id & ~V4L2_CTRL_FLAG_NEXT_CTRL, {},
                                           &ControlDesign::id)
                : std::ranges::find(controlDesigns, query.id, &ControlDesign::id);
        if (next == controlDesigns.end() || (next->id == V4L2_CID_PAN_SPEED && !design_.hasMotor))
            return EINVAL;
        if (next->id == design_.brokenControl)
            return EIO;
        query = {next->id,
                 next->type,
                 {},
                 0,
                 next->max,
                 1,
                 next->initial,
                 inactive(next->id) ? V4L2_CTRL_FLAG_INACTIVE : 0U,
                 {}};
        write(query.name, next->name);
    } else if (request == VIDIOC_QUERYMENU) {
        auto& item = *static_cast<v4l2_querymenu*>(argument);
        write(item.name, std::array{"Disabled", "50 Hz", "60 Hz"}.at(item.index));
    } else if (request == VIDIOC_G_CTRL) {
        control->value = controls_[control->id];
    } else if (request == VIDIOC_S_CTRL && !inactive(control->id)) {
        controls_[control->id] = control->value;
        ++writes_[control->id];
    } else {
        return request == VIDIOC_S_CTRL ? EACCES : ENOTTY;
    }
    return 0;
}

} // namespace kernelcam::test

// The C library fixes these signatures.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" int ioctl(int descriptor, unsigned long request, ...) noexcept
{
    va_list arguments;
    va_start(arguments, request);
    void* argument = va_arg(arguments, void*);
    va_end(arguments);
    int error = 0;
    if (!kernelcam::test::withCameraAt(descriptor,
                                       [&](auto& camera) { error = camera.answer(request, argument); }))
        return static_cast<int>(syscall(SYS_ioctl, descriptor, request, argument));
    errno = error;
    return error == 0 ? 0 : -1;
}

extern "C" void* mmap(void* address, size_t length, int protection, int flags, int descriptor,
                      off_t offset) noexcept
{
    kernelcam::test::withCameraAt(descriptor, [&](auto& camera) { descriptor = camera.memory(); });
    // This does not go through dlsym(). A sanitizer maps files while it holds one of the loader's locks, and
    // would deadlock with a thread that is loading a plugin.
    return std::bit_cast<void*>(syscall(SYS_mmap, address, length, protection, flags, descriptor, offset));
}

extern "C" void* mmap64(void* address, size_t length, int protection, int flags, int descriptor,
                        off64_t offset) noexcept
{
    return mmap(address, length, protection, flags, descriptor, offset);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
