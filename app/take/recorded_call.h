#pragma once

#include "chain/chain.h"
#include "core/pictures.h"

namespace kernelcam {

// Records how the engine was called when a take was made.
struct RecordedCall {
    Chain chain;
    Views views;
    Continuity continuity = Continuity::Next;
    Views hidden{}; // These were made too, by steps that remember.
    std::vector<std::string> restartedSteps{};

    // These start afresh too, unless other views are asked for. Only a take of version 1 has any.
    std::vector<std::string> resumedSteps{};
    Pictures pictures{};
    double timeScale = 1;
};

} // namespace kernelcam
