#include "desktop/presenting_mark.h"
#include "common/units.h"
#include "look/widgets.h"

namespace kernelcam {

PresentingMark::PresentingMark(Studio& studio, QWidget& stage) : QLabel(&stage), studio_(studio)
{
    setObjectName("presentingMark");
    setTextFormat(Qt::PlainText);
    setAttribute(Qt::WA_TransparentForMouseEvents);
    hide();
}

void PresentingMark::refresh(bool panelsAreHidden, bool hasAudience)
{
    const bool isBlank = studio_.stage().state().blank != Blank::No;
    QStringList parts;
    if (hasAudience && isBlank)
        parts << "The audience's screen is blank";
    if (panelsAreHidden && !isBlank && !studio_.options().isKiosk) {
        if (const auto recording = studio_.recordings().status())
            parts << (recording->state == RecordingState::Paused ? "Recording paused at " : "● Recording ") +
                         qt(clockText(recording->seconds));
        if (studio_.sound().isMuted())
            parts << "Muted";
        if (studio_.player().status().paused)
            parts << "Frozen";
    }
    setText(parts.join(" · "));
    setVisible(!parts.isEmpty());
    adjustSize();
    move(parentWidget()->width() - width() - 8, 6);
}

} // namespace kernelcam
