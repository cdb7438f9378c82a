#pragma once

#include "controls/control_rows.h"
#include "studio/studio.h"

namespace kernelcam {

// Moves the running picture between zero-copy, copy and the CPU, and between fused and staged.
class EngineSwitch final : public QWidget {
public:
    EngineSwitch(Studio& studio, QWidget& window);

    void refresh(const EngineStatus& engine);

private:
    void choose(int index);

    Studio& studio_;
    ControlRow* row_;
    int running_ = 0;
    std::shared_ptr<const EngineStatus> askedUnder_; // Its reason is no answer to the new request.
    bool awaitsGpu_ = false; // The user has asked for it, and is to be told if it cannot be had.
};

} // namespace kernelcam
