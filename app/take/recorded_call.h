#pragma once

#include "core/filter.h"

namespace kernelcam {

// How the engine was called when a take was made.
struct RecordedCall {
    Settings settings;
    Views views;
    Continuity continuity = Continuity::Next;
    Views hidden{}; // Made too, by filters that remember.
};

} // namespace kernelcam
