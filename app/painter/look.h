#pragma once

#include <QColor>
#include <QFont>
#include <QString>
#include <string_view>

namespace kernelcam {

// The stage and the window share these colours and this typeface.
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

inline QString qt(std::string_view text)
{
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

QFont fontOfHeight(int pixels, bool bold = false);

// Qt draws no text without an application. This makes one that needs no display, unless there is one already.
// Call it on the main thread.
void prepareFonts();

// Takes a weight as a fraction of the largest, from -1 to 1. The colour runs from blue, through the field's
// colour, to orange.
QColor colourOfWeight(double share);

} // namespace kernelcam
