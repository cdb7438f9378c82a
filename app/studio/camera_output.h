#pragma once

#include "common/notices.h"
#include "studio/stage_model.h"

namespace kernelcam {

class VirtualCamera;

// Turns the virtual camera on and off, and chooses what it shows.
// Threads: the GUI's.
class CameraOutput final : public QObject {
    Q_OBJECT

public:
    CameraOutput(Pipeline& pipeline, StageModel& stage, Notices& notices)
        : pipeline_(pipeline), stage_(stage), notices_(notices)
    {
    }

    // If `node` is empty, the first free device is used. Throws Error.
    void start(const std::string& node);
    void stop();
    void show(const std::string& view); // An empty name means the stage.

    bool isOn() const { return camera_ != nullptr; }
    const std::string& view() const { return view_; }

Q_SIGNALS:
    void changed();

private:
    Pipeline& pipeline_;
    StageModel& stage_;
    Notices& notices_;
    std::string view_;
    std::shared_ptr<VirtualCamera> camera_;
    std::shared_ptr<ResultSink> attached_;
};

} // namespace kernelcam
