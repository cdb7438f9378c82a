#pragma once

#include "desktop/keep_awake.h"
#include "studio/studio.h"

#include <QImage>
#include <QWidget>

namespace kernelcam {

class Banner;
class CodePanel;
class HintBar;
class Inspector;
class Presenting;
class PresentingMark;
class TileTitles;
class WorkspaceBar;
class RecordBar;
class SidePanel;
class SourcePicker;
class Sketcher;
class StatusBar;
class TablePanel;
class TransportBar;
class ViewGrid;

// Arranges the window's parts, and shows what belongs to none of them.
class MainWindow final : public QWidget {
public:
    explicit MainWindow(Studio& studio);
    ~MainWindow() override;

    // Returns the window as it was when it closed, if --screenshot asked for that.
    const QImage& lastLook() const { return lastLook_; }

protected:
    bool event(QEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void arrange();
    void restoreGeometryOrChoose();
    void escape();

    void noteShown();
    void followStudio();
    void closeIfOver();
    void refresh();
    void refreshNotice();
    void refreshVisibility(const SourceStatus& source);

    Studio& studio_;
    const SavedLayout& layout_;
    ViewGrid* grid_;
    std::unique_ptr<TileTitles> titles_;
    Inspector* inspector_;
    Sketcher* sketcher_;

    TablePanel* table_;
    CodePanel* code_;
    Banner* noticeBanner_;
    SourcePicker* picker_;
    TransportBar* transport_;
    RecordBar* recordBar_;
    SidePanel* panel_;

    StatusBar* statusBar_;
    Presenting* presenting_;
    PresentingMark* mark_;
    WorkspaceBar* workspaces_ = nullptr;
    HintBar* hint_ = nullptr;
    QWidget* menuBar_ = nullptr;
    QWidget* toolBar_ = nullptr;

    KeepAwake awake_;
    std::optional<Notice> heldNotice_;
    bool hasShownAFrame_ = false;
    QImage lastLook_;
};

} // namespace kernelcam
