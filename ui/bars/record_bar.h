#pragma once

#include "studio/studio.h"

#include <QWidget>

class QLabel;
class QMenu;
class QToolButton;

namespace kernelcam {

// Holds the record button, its pause and its options, and shows how the recording is going.
class RecordBar final : public QWidget {
public:
    RecordBar(Studio& studio, QWidget& window);

private:
    void refresh();
    void fillMenu(QMenu& menu);
    void addContents(QMenu& menu);
    void fillCameraMenu(QMenu& menu);
    void askForFolder(const QString& title, Path RecordingPreferences::* folder, const Path& standard);

    Studio& studio_;
    QAction* record_;
    QAction* pause_;
    QToolButton* pauseButton_;
    QLabel* progress_;
};

} // namespace kernelcam
