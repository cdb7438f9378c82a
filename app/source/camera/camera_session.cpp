#include "source/camera/camera_session.h"

#include "source/camera/v4l2_device.h"
#include <algorithm>
#include <fmt/format.h>

namespace kernelcam {

CameraSession::CameraSession(const SourceSpec& spec)
    : path_(spec.location), id_(spec.cameraId), name_(spec.location), remembered_(spec.remembered),
      asked_(spec.mode)
{
}

const Path& CameraSession::locate()
{
    std::optional<CameraInfo> camera = portId_.empty() ? std::nullopt : findCameraById(portId_);
    if (!camera && portId_.empty())
        camera = findCameraAt(path_);
    if (!id_.empty() && !(camera && camera->isKnownAs(id_)))
        camera = findCameraById(id_);
    if (!camera && !id_.empty()) {
        if (id_ != portId_)
            throwCameraError(name_, ENODEV);
        throw SourceUnavailable(
            fmt::format("The camera {} is not connected. Plug it into the same port again, as "
                        "nothing else tells it from others of its kind.",
                        name_));
    }
    if (camera && resolved(camera->path) != resolved(path_))
        path_ = camera->path;
    if (!camera || !camera->problem.empty())
        return path_; // Opening it will give the reason.

    if (id_.empty() || camera->id == camera->portId)
        id_ = camera->id;
    portId_ = camera->portId;
    name_ = camera->name;
    ids_ = camera->aliases;
    ids_.insert(ids_.begin(), camera->id);
    if (!remembered_.empty()) {
        CameraMemory memory = recallCamera(std::exchange(remembered_, {}), ids_);
        controls_ = std::move(memory.controls);
        if (asked_ == Mode{})
            preferred_ = std::move(memory.mode);
    }
    return path_;
}

void CameraSession::lookForTwin()
{
    const auto isTwin = [this](const CameraInfo& other) {
        return other.isKnownAs(id_) && other.portId != portId_;
    };
    if (!portId_.empty() && std::ranges::any_of(listCameras(), isTwin))
        id_ = portId_;
}

Mode CameraSession::chooseFrom(const std::vector<Mode>& modes, const std::string& label,
                               const SourceContext& context)
{
    const auto best = chooseMode(modes, {});
    if (!best)
        throw Error(
            fmt::format("The camera {} has no format that Kernelcam reads. Try it through gst:.", label));
    if (const auto mode = chooseMode(modes, preferred_); mode && preferred_ != Mode{})
        return *mode;

    // A camera offers fewer modes on a slower port.
    const auto asked = chooseMode(modes, asked_);
    const Mode nearby = asked.value_or(chooseMode(modes, {.size = asked_.size}).value_or(*best));
    if (hasWorked_) {
        context.notify(fmt::format("The camera {} has come back without the mode {}, so it now runs at {}.",
                                   name_, formatMode(preferred_), formatMode(nearby)));
    } else if (!asked) {
        throw UsageError(
            fmt::format("The camera {} has no mode {}. Try {}; `kernelcam devices` lists them all.", label,
                        formatMode(asked_), formatMode(nearby)));
    }
    return nearby;
}

void CameraSession::noteWorking(const Mode& mode)
{
    if (!std::exchange(hasWorked_, true))
        preferred_ = mode;
}

} // namespace kernelcam
