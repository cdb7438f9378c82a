#pragma once

#include <QColor>

// Dark and quiet: the pictures are the interface.
namespace kernelcam {

namespace colours {
inline constexpr QColor stage{14, 16, 20};
inline constexpr QColor chrome{24, 27, 33};
inline constexpr QColor field{38, 42, 51};
inline constexpr QColor line{58, 64, 76};
inline constexpr QColor text{232, 235, 240};
inline constexpr QColor muted{154, 162, 176};
inline constexpr QColor faint{132, 140, 155};
inline constexpr QColor accent{94, 224, 176};
inline constexpr QColor caution{255, 196, 92};
inline constexpr QColor recording{255, 92, 92};
} // namespace colours

void applyTheme();

// For a share of the largest weight, from -1 to 1: blue, through the field's colour, to orange.
QColor colourOfWeight(double share);

} // namespace kernelcam
