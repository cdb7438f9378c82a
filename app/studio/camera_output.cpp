#include "studio/camera_output.h"
#include "common/log.h"
#include "record/virtual_camera.h"

namespace kernelcam {

void CameraOutput::start(const std::string& node)
{
    camera_ = std::make_shared<VirtualCamera>(node, usualStageSize, [this](const std::string& problem) {
        logError(problem);
        notices_.tell({problem, true});
        QMetaObject::invokeMethod(this, &CameraOutput::stop, Qt::QueuedConnection);
    });
    notices_.tell({"The virtual camera is on. In a call, choose " + camera_->label() + "."});
    show(view_);
}

void CameraOutput::stop()
{
    pipeline_.detach(std::exchange(attached_, nullptr));
    camera_.reset();
    Q_EMIT changed();
}

void CameraOutput::show(const std::string& view)
{
    view_ = view;
    if (camera_) {
        pipeline_.detach(attached_);
        camera_->setView(view_);
        attached_ = view_.empty() ? stage_.feed(camera_, usualStageSize) : camera_;
        pipeline_.attach(attached_);
    }
    Q_EMIT changed();
}

} // namespace kernelcam
