#include "source/camera/camera_source.h"

#include "source/camera/camera_session.h"
#include "source/camera/grabber.h"
#include "source/camera/v4l2_controls.h"
#include <fmt/format.h>
#include <poll.h>

namespace kernelcam {
namespace {

using namespace std::chrono_literals;

class CameraSource final : public Source {
public:
    CameraSource(std::shared_ptr<CameraSession> session, SourceContext context)
        : session_(std::move(session)), context_(std::move(context))
    {
        const Path path = session_->locate();
        const bool viaVideoCapture = negotiate(path);
        grabber_ = (viaVideoCapture ? grabWithVideoCapture : grabDirectly)(path, chosen_);
        info_.mode = grabber_->stream().grantedMode();
    }

    std::optional<Frame> read() override
    {
        try {
            if (!isStreaming_ && !start())
                return std::nullopt;
            return wait() ? std::optional(take()) : std::nullopt;
        } catch (const SourceUnavailable&) {
            session_->lookForTwin();
            throw;
        }
    }

    void setControls(const ControlValues& values) override
    {
        writeControls(grabber_->stream(), values);
        if (isStreaming_) {
            info_.controls = readControls(grabber_->stream());
            rememberControls();
            return;
        }
        for (const auto& [id, value] : values)
            session_->controls()[id] = value;
    }

private:
    // Settles the mode, and closes the node again: some drivers let only one opener stream.
    bool negotiate(const Path& path)
    {
        const V4l2Device device(path);
        if (device.isUnfed())
            throw SourceNotStarted(unfedMessage(device.label()));
        if (!device.givesPictures()) {
            throw Error(
                fmt::format("{} gives no pictures: it is a metadata node, or no camera at all. `kernelcam "
                            "devices` lists the cameras.",
                            device.label()));
        }
        const std::vector<std::string>& ids = session_->ids();
        info_ = {.kind = SourceKind::Camera,
                 .name = path.string(),
                 .title = device.name(),
                 .endless = true,
                 .pacesItself = true,
                 .cameraId = ids.empty() ? "" : ids.front(),
                 .cameraIds = ids,
                 .modes = device.modes(),
                 .controls = readControls(device)};
        if (device.isRawSensor() && info_.modes.empty())
            throw Error(rawSensorMessage(device.label()));
        context_.offer(info_);
        info_.mode = chosen_ = session_->chooseFrom(info_.modes, device.label(), context_);
        context_.offer(info_);

        device.requestMode(chosen_);
        checkFrameSize(device.grantedMode().size, device.label());
        restoreControls(device);
        return videoCaptureReads(device);
    }

    // A camera's first frame is often incomplete, and is not worth a warning. Some cameras also forget their
    // exposure as the stream starts, so the controls are set again after it.
    bool start()
    {
        if (!wait())
            return false;
        if (const auto first = peekAtBuffers(grabber_->stream()).next)
            lastSequence_ = first->sequence;
        grabber_->discard();
        isStreaming_ = true;
        session_->noteWorking(chosen_);
        restoreControls(grabber_->stream());
        info_.controls = readControls(grabber_->stream());
        rememberControls();
        return true;
    }

    std::chrono::duration<double> period() const
    {
        return std::chrono::duration<double>(info_.mode.fps > 0 ? 1 / info_.mode.fps : 0);
    }

    // Returns false if we are asked to stop first.
    bool wait()
    {
        // Cameras take a moment to start, and slow modes take several between frames.
        const auto giveUp = context_.clock->now() + (isStreaming_ ? 2s : 5s) + 2 * period();
        pollfd watched{grabber_->stream().descriptor(), POLLIN, 0};
        while (poll(&watched, 1, 50) <= 0) {
            if (context_.stop.stop_requested())
                return false;
            if (context_.clock->now() <= giveUp)
                continue;
            const V4l2Device& stream = grabber_->stream();
            throw SourceUnavailable(fmt::format(
                "The camera {} has stalled: it sends no pictures. {}", stream.label(),
                stream.isLoopback() ? "Check the program that feeds it."
                                    : "Check its cable and privacy switch, or plug it in again."));
        }
        return true;
    }

    Frame take()
    {
        const auto arrivedAt = context_.clock->now();
        const BufferQueue queue = peekAtBuffers(grabber_->stream());
        if (queue.next)
            countGapBefore(queue.next->sequence);
        if (queue.fullAfter)
            fullAfter_ = queue.fullAfter;
        if (queue.next && (queue.next->flags & V4L2_BUF_FLAG_ERROR) != 0) {
            grabber_->discard();
            throw CorruptFrame("A frame that the driver marked as damaged was skipped.");
        }

        Frame frame = grabber_->take(context_.pool, queue.next);
        frame.arrivedAt = arrivedAt;
        frame.decodeMs = context_.clock->millisecondsSince(arrivedAt);
        frame.time = std::chrono::duration<double>(arrivedAt.time_since_epoch()).count();
        frame.duration = period().count();
        return frame;
    }

    // The driver numbers every frame that the camera begins, also those that it cannot pass on.
    void countGapBefore(std::uint32_t sequence)
    {
        const std::optional<std::uint32_t> last = std::exchange(lastSequence_, sequence);
        if (!last || sequence <= *last + 1)
            return;
        if (fullAfter_ && *last <= *fullAfter_ + 1) {
            context_.lose(
                Loss::Late, sequence - *last - 1,
                fmt::format("{} sends frames faster than they are processed, so some are passed over.",
                            info_.title));
        } else {
            context_.lose(
                Loss::Usb, sequence - *last - 1,
                fmt::format("Frames from {} are being lost on their way to the computer. Try another "
                            "port or cable, or a smaller mode.",
                            info_.title));
        }
    }

    void restoreControls(const V4l2Device& device)
    {
        for (const CameraControl& control : info_.controls) {
            if (control.drivesMotor) // Version 1.0 saved these too.
                session_->controls().erase(control.id);
        }
        writeControls(device, session_->controls());
    }

    void rememberControls()
    {
        for (const CameraControl& control : info_.controls) {
            if (control.active)
                session_->controls()[control.id] = control.value;
            else
                session_->controls().erase(control.id);
        }
    }

    std::shared_ptr<CameraSession> session_;
    SourceContext context_;
    Mode chosen_;
    std::unique_ptr<Grabber> grabber_;
    bool isStreaming_ = false;
    std::optional<std::uint32_t> lastSequence_;
    std::optional<std::uint32_t> fullAfter_; // See BufferQueue.
};

} // namespace

SourceOpener cameraOpener(const SourceSpec& spec)
{
    return [session = std::make_shared<CameraSession>(spec)](const SourceContext& context) {
        return std::make_unique<CameraSource>(session, context);
    };
}

} // namespace kernelcam
