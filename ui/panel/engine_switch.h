#pragma once

#include "controls/param_rows.h"
#include "studio/engine_selector.h"

namespace kernelcam {

// Moves the running picture between zero-copy, copy and the CPU, and holds the chain's own options.
class EngineSwitch final : public QWidget {
public:
    EngineSwitch(EngineSelector& engine, const ParamModels& models, QWidget& window);
};

} // namespace kernelcam
