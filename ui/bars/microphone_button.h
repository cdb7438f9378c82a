#pragma once

#include "common/notices.h"
#include "studio/recordings.h"
#include "studio/sound_input.h"
#include <QToolButton>

namespace kernelcam {

// Chooses and mutes the microphone, and shows how loud it is.
class MicrophoneButton final : public QToolButton {
public:
    MicrophoneButton(SoundInput& sound, Recordings& recordings, Notices& notices, QWidget& window);

    double level() const { return level_; } // This runs from 0 at -60 dB to 1 at full scale.

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void fillMenu(QMenu& menu);
    void refresh();

    SoundInput& sound_;
    Recordings& recordings_;
    Notices& notices_;
    QAction* mute_;
    QTimer meter_;
    double level_ = 0;
};

} // namespace kernelcam
