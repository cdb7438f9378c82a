#pragma once

#include "studio/studio.h"
#include <QToolButton>

namespace kernelcam {

// Chooses and mutes the microphone, and shows how loud it is.
class MicrophoneButton final : public QToolButton {
public:
    MicrophoneButton(Studio& studio, QWidget& window);

    double level() const { return level_; } // This runs from 0 at -60 dB to 1 at full scale.

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void fillMenu(QMenu& menu);
    void refresh();

    Studio& studio_;
    QAction* mute_;
    QTimer meter_;
    double level_ = 0;
};

} // namespace kernelcam
