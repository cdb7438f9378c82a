#pragma once

#include "controls/control_rows.h"
#include "studio/player.h"

namespace kernelcam {

// Shows the camera's own controls, as its driver lists them.
class CameraSection final : public QWidget {
public:
    explicit CameraSection(Player& player);

private:
    void refresh(const SourceStatus& source);
    void build(const std::vector<CameraControl>& controls);

    Player& player_;
    std::string cameraId_;
    std::vector<CameraControl> controls_;
    std::map<std::uint32_t, ControlRow*> rows_;
};

} // namespace kernelcam
