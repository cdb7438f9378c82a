#pragma once

#include "controls/control_rows.h"
#include "studio/studio.h"

namespace kernelcam {

// The camera's own controls, as its driver lists them.
class CameraSection final : public QWidget {
public:
    explicit CameraSection(Studio& studio);

    void refresh(const SourceStatus& source);

private:
    void build(const std::vector<CameraControl>& controls);

    Studio& studio_;
    std::string cameraId_;
    std::vector<CameraControl> controls_;
    std::map<std::uint32_t, ControlRow*> rows_;
};

} // namespace kernelcam
