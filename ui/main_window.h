#pragma once

#include "studio/studio.h"

#include <QImage>
#include <QTimer>
#include <QWidget>

namespace kernelcam {

class Banner;
class RecordBar;
class SidePanel;
class SourcePicker;
class StatusBar;
class TransportBar;
class ViewGrid;

// Arranges the parts, gives them keys, and brings them up to date with the studio.
class MainWindow final : public QWidget {
public:
    explicit MainWindow(Studio& studio);

    // The window as it was when it closed, if --screenshot asked for that.
    const QImage& lastLook() const { return lastLook_; }

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    QWidget* makeToolBar();
    void arrange();
    void addViewKeys();
    void addInputKeys();
    void showOnly(int viewIndex);
    void showAllViews();
    void escape();
    void copyPicture();
    void closeAfterDuration();

    void tick();
    void refresh();
    void showSourceState(const SourceStatus& source);

    Studio& studio_;
    ViewGrid* grid_;
    Banner* stateBanner_;
    Banner* noticeBanner_;
    SourcePicker* picker_;
    TransportBar* transport_;
    RecordBar* recordBar_;
    SidePanel* panel_;
    StatusBar* statusBar_;
    QWidget* toolBar_ = nullptr;

    QTimer ticker_;
    Views allViews_; // Those to go back to, while one is shown alone.
    bool panelsWanted_ = true;
    Clock::time_point lastSettled_ = Clock::now(); // When the source was last past opening.
    QImage lastLook_;
};

} // namespace kernelcam
