#pragma once

#include "look/theme.h"

#include <QIcon>

namespace kernelcam {

enum class Icon : std::uint8_t {
    Play,
    Pause,
    StepBack,
    StepForward,
    Loop,
    Record,
    Stop,
    Camera,
    Folder,
    Panel,
    Reset,
    More,
    Up,
    Down,
    Close,

    Undo,
    Redo,
    Probe,
    Compare,
    Histogram,
    Timer,
    Paste,
    Microphone,
    Muted,
    AddSlide,
    FullScreen,
    Search
};

// Icons are drawn rather than loaded, so that they need no icon theme and no SVG plugin.
QIcon makeIcon(Icon icon, QColor colour = colours::text);

} // namespace kernelcam
