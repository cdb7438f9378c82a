#include "source/camera/camera_source.h"

#include "source/camera/camera_list.h"
#include "source/camera/grabber.h"

#include <fmt/format.h>

namespace kernelcam {
namespace {

using namespace std::chrono_literals;

// What outlives an unplugging.
struct Wish {
    Path path;
    Mode mode;
    CameraMemories remembered; // Until it is known which camera this is.
    ControlValues controls{};
    std::string id{};
    std::string name{};
};

class CameraSource final : public Source {
public:
    CameraSource(std::shared_ptr<Wish> wish, SourceContext context)
        : wish_(std::move(wish)), context_(std::move(context))
    {
        if (!wish_->id.empty()) {
            const auto camera = findCameraById(wish_->id);
            if (!camera)
                throwCameraError(wish_->name, ENODEV);
            wish_->path = camera->path;
        }
        const bool viaVideoCapture = negotiate();
        grabber_ = (viaVideoCapture ? grabWithVideoCapture : grabDirectly)(wish_->path, wish_->mode);

        device_ = std::make_unique<V4l2Device>(wish_->path);
        info_.mode = device_->grantedMode();
        CameraSource::setControls(ControlValues(wish_->controls));
    }

    std::optional<Frame> read() override
    {
        // Cameras take a moment to start, and slow modes take several between frames.
        const auto period = std::chrono::duration<double>(info_.mode.fps > 0 ? 1 / info_.mode.fps : 0);
        const auto giveUp = context_.clock->now() + (streaming_ ? 2s : 5s) + 2 * period;
        while (!grabber_->wait(50ms)) {
            if (context_.stop.stop_requested())
                return std::nullopt;
            if (context_.clock->now() > giveUp) {
                throw SourceUnavailable(
                    fmt::format("The camera {} has stalled: it sends no pictures. Check its cable "
                                "and privacy switch, or plug it in again.",
                                device_->label()));
            }
        }
        streaming_ = true;
        const auto arrivedAt = context_.clock->now();
        Frame frame = grabber_->take(context_.pool);
        frame.arrivedAt = arrivedAt;
        frame.decodeMs = context_.clock->millisecondsSince(arrivedAt);
        frame.time = std::chrono::duration<double>(arrivedAt.time_since_epoch()).count();
        frame.duration = period.count();
        return frame;
    }

    void setControls(const ControlValues& values) override
    {
        device_->setControls(values);
        info_.controls = device_->controls();
        for (const CameraControl& control : info_.controls) {
            if (control.active)
                wish_->controls[control.id] = control.value;
            else
                wish_->controls.erase(control.id);
        }
    }

private:
    void recall()
    {
        const CameraMemories remembered = std::exchange(wish_->remembered, {});
        const auto memory = remembered.find(wish_->id);
        if (memory == remembered.end())
            return;
        wish_->controls = memory->second.controls;
        if (wish_->mode == Mode{} &&
            chooseMode(info_.modes, memory->second.mode)) // Another port may offer fewer.
            wish_->mode = memory->second.mode;
    }

    // Settles the mode, and closes the node again: some drivers let only one opener stream.
    bool negotiate()
    {
        const V4l2Device device(wish_->path);
        if (!device.givesPictures()) {
            throw Error(
                fmt::format("{} gives no pictures: it is a metadata node, or no camera at all. `kernelcam "
                            "devices` lists the cameras.",
                            device.label()));
        }
        if (const auto camera = findCameraAt(wish_->path))
            wish_->id = camera->id;
        wish_->name = device.name();
        info_ = {.kind = SourceKind::Camera,
                 .name = wish_->path.string(),
                 .title = device.name(),
                 .endless = true,
                 .pacesItself = true,
                 .cameraId = wish_->id,
                 .modes = device.modes()};

        recall();
        const auto best = chooseMode(info_.modes, {});
        if (!best)
            throw Error(fmt::format("The camera {} has no format that Kernelcam reads. Try it through gst:.",
                                    device.label()));
        const auto mode = chooseMode(info_.modes, wish_->mode);
        if (!mode) {
            const Mode nearby = chooseMode(info_.modes, {.size = wish_->mode.size}).value_or(*best);
            throw UsageError(
                fmt::format("The camera {} has no mode {}. Try {}; `kernelcam devices` lists them all.",
                            device.label(), formatMode(wish_->mode), formatMode(nearby)));
        }
        wish_->mode = *mode;
        device.requestMode(*mode);
        checkFrameSize(device.grantedMode().size, device.label());
        return videoCaptureReads(device.grantedFormat());
    }

    std::shared_ptr<Wish> wish_;
    SourceContext context_;
    std::unique_ptr<Grabber> grabber_;
    std::unique_ptr<V4l2Device> device_;
    bool streaming_ = false;
};

} // namespace

SourceOpener cameraOpener(const Path& path, const Mode& request, const CameraMemories& remembered)
{
    return [wish = std::make_shared<Wish>(Wish{path, request, remembered})](const SourceContext& context) {
        return std::make_unique<CameraSource>(wish, context);
    };
}

} // namespace kernelcam
