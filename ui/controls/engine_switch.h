#pragma once

#include "controls/param_rows.h"
#include "studio/studio.h"

namespace kernelcam {

// Moves the running picture between zero-copy, copy and the CPU, and holds the chain's own options.
class EngineSwitch final : public QWidget {
public:
    EngineSwitch(Studio& studio, QWidget& window);
};

} // namespace kernelcam
