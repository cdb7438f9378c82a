#include "main_window.h"

#include "bars/hint_bar.h"
#include "bars/record_bar.h"
#include "bars/source_picker.h"
#include "bars/status_bar.h"
#include "bars/tool_bar.h"
#include "bars/transport_bar.h"
#include "bars/workspace_bar.h"
#include "code/code_panel.h"
#include "desktop/dropping.h"
#include "desktop/presenting.h"
#include "desktop/presenting_mark.h"
#include "finding/preset_gallery.h"
#include "finding/search_box.h"
#include "look/widgets.h"
#include "menus/actions.h"
#include "menus/window_commands.h"
#include "panel/histogram_panel.h"
#include "panel/preset_bar.h"
#include "panel/side_panel.h"
#include "slides/clicker.h"
#include "slides/kiosk.h"
#include "stage/inspector.h"
#include "stage/sketcher.h"
#include "stage/source_banner.h"
#include "stage/tile_titles.h"
#include "table/table_panel.h"

#include <QAction>
#include <QDialog>
#include <QDropEvent>
#include <QGridLayout>
#include <QGuiApplication>
#include <QMimeData>
#include <QScreen>
#include <QSplitter>
#include <QUrl>

namespace kernelcam {

MainWindow::MainWindow(Studio& studio)
    : studio_(studio), layout_(studio.store().state().layout),
      grid_(new ViewGrid(studio, ViewGrid::Viewer::Presenter, [this] { noteShown(); })),
      titles_(std::make_unique<TileTitles>(*grid_, studio.editor(), studio.arrangement(), *this)),
      inspector_(new Inspector(*grid_, studio.inspection(), studio.stage(), studio.editor(), *this)),
      sketcher_(new Sketcher(*grid_, studio.editor(), studio.inspection(), studio.player(), studio.notices(),
                             *inspector_)),
      table_(new TablePanel(studio, *grid_)), code_(new CodePanel(studio, *this)),
      noticeBanner_(new Banner("notice")), picker_(new SourcePicker(studio.player(), studio.store(), *this)),
      transport_(new TransportBar(studio, *this, *grid_)), recordBar_(new RecordBar(studio, *this)),
      panel_(new SidePanel(studio, *grid_, *this)), statusBar_(new StatusBar(studio)),
      presenting_(new Presenting(studio, *this, [this] { refresh(); })),
      mark_(new PresentingMark(studio, *grid_))
{
    addWindowCommands(studio, *this, *grid_, *presenting_);
    makeAction(*this, Action::Escape, [this] { escape(); });
    makeAction(*this, Action::Gallery, [this] { showPresetGallery(*this, *grid_, panel_->presets()); });
    makeAction(*this, Action::Search, [this] { showSearchBox(*this, studio_.editor(), panel_->presets()); });
    arrange();
    setAcceptDrops(true);
    new Clicker(studio.show(), *this);
    if (studio.options().isKiosk) {
        new Kiosk(studio.show(), *this);
        grid_->setContextMenuPolicy(Qt::NoContextMenu);
    }
    restoreGeometryOrChoose();
    grid_->setFocus();
    followStudio();
}

void MainWindow::followStudio()
{
    connect(&studio_.notices(), &Notices::told, this, [this](const Notice& notice) {
        if (notice.isTrouble || !heldNotice_ || !heldNotice_->isTrouble)
            heldNotice_ = notice;
        refreshNotice();
    });
    connect(&studio_, &Studio::over, this, &MainWindow::closeIfOver, Qt::QueuedConnection);
    connect(&studio_.stage(), &StageModel::changed, this, [this, blank = Blank::No]() mutable {
        if (std::exchange(blank, studio_.stage().state().blank) != studio_.stage().state().blank) {
            refresh();
            if (grid_->shown().result)
                titles_->refresh();
        }
    });
    connect(&studio_.sound(), &SoundInput::changed, this, &MainWindow::refresh);
    connect(&studio_.cameraOutput(), &CameraOutput::changed, this, &MainWindow::refresh);
    connect(panel_->histogram().toggleAction(), &QAction::triggered, this, [this](bool on) {
        if (presenting_->fillsScreen() && on != presenting_->showsPanels())
            presenting_->togglePanels();
    });
    connect(&studio_.player(), &Player::statusChanged, this, &MainWindow::refresh);
    connect(&studio_.store(), &StateStore::changed, this, &MainWindow::refresh);
    connect(&studio_.code(), &CodeSession::changed, this, &MainWindow::refresh);
    connect(&studio_.recordings(), &Recordings::changed, this, &MainWindow::refresh);
    follow(studio_.editor(), &ChainEditor::changed, *this,
           [this] { refreshVisibility(studio_.player().status()); });
    connect(&studio_.arrangement(), &Arrangement::changed, this, &MainWindow::refresh);
    refresh();
}

MainWindow::~MainWindow()
{
    delete inspector_; // This goes before the pictures do, because it would still hear their last events.
}

void MainWindow::restoreGeometryOrChoose()
{
    if (!restoreGeometry(QByteArray::fromBase64(QByteArray::fromStdString(layout_.geometry)))) {
        // The offscreen platform claims a small screen, which says nothing about what fits.
        const bool onScreen = QGuiApplication::platformName() != "offscreen";
        resize(QSize(1440, 880).boundedTo(onScreen ? screen()->availableSize() * 0.94 : maximumSize()));
    }
    if (studio_.options().fullscreen)
        setWindowState(windowState() | Qt::WindowFullScreen);
}

void MainWindow::arrange()
{
    new SourceBanner(studio_.player(), studio_.stage(), *grid_);
    toolBar_ = makeToolBar(*this, picker_, recordBar_);
    workspaces_ =
        new WorkspaceBar(studio_.editor(), studio_.arrangement(), studio_.stage(), *inspector_,
                         panel_->histogram().toggleAction(), actionOf(*this, Action::Timing), *this);
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(0);
    layout->addWidget(toolBar_, 0, 0, 1, 2);
    layout->addWidget(workspaces_, 1, 0);
    auto* sides = new QSplitter;
    sides->setChildrenCollapsible(false);
    sides->addWidget(code_);
    sides->addWidget(grid_);
    sides->setSizes({5600, 4400});
    hint_ = new HintBar(studio_);
    layout->addWidget(hint_, 2, 0);
    layout->addWidget(sides, 3, 0);
    layout->addWidget(table_, 4, 0);
    layout->addWidget(transport_, 5, 0);
    layout->addWidget(panel_, 1, 1, 5, 1);
    layout->addWidget(statusBar_, 6, 0, 1, 2);
    layout->setRowStretch(3, 1);
    layout->setColumnStretch(0, 1);
    noticeBanner_->setParent(this);
    menuBar_ = makeMenuBar(*this);
    layout->setMenuBar(menuBar_);
}

void MainWindow::escape()
{
    const bool isLocked = studio_.options().isKiosk;
    if (studio_.stage().state().blank != Blank::No) {
        studio_.show().toggleBlank(Blank::No);
    } else if (focusWidget() != grid_) {
        grid_->setFocus();
    } else if (sketcher_->escape()) {
        return;
    } else if (studio_.show().isRunning() && !isLocked) {
        studio_.show().stop();
        presenting_->setOn(false);
    } else if (!inspector_->escape()) {
        if (studio_.arrangement().isAlone())
            studio_.arrangement().showAll();
        else if (!isLocked)
            presenting_->setOn(false);
    }
}

void MainWindow::noteShown()
{
    titles_->refresh();
    panel_->histogram().showResult(*grid_->shown().result);
    table_->showResult(grid_->shown().result);
    code_->showResult(grid_->shown().result);
    inspector_->refresh();
    studio_.exercises().noteShown(*grid_->shown().result);
    if (studio_.isOver())
        QMetaObject::invokeMethod(this, &MainWindow::closeIfOver, Qt::QueuedConnection);
    if (std::exchange(hasShownAFrame_, true))
        return;
    if (const auto seconds = studio_.options().duration) {
        const double left =
            *seconds * 1000 - studio_.clock().millisecondsSince(grid_->shown().result->frame.arrivedAt);
        QTimer::singleShot(std::max(0, qRound(left)), Qt::PreciseTimer, this, [this] { close(); });
    }
}

void MainWindow::closeIfOver()
{
    if (isVisible() && studio_.isOver() && grid_->hasCaughtUp())
        close();
}

void MainWindow::refresh()
{
    const SourceStatus source = studio_.player().status();
    setWindowTitle(source.info.title.empty()
                       ? "Kernelcam"
                       : qt(source.info.title).replace("[*]", "[*][*]") + " – Kernelcam");
    refreshVisibility(source);
    grid_->setRole(!presenting_->showsPanels(), !presenting_->hasAudience());
    mark_->refresh(!presenting_->showsPanels(), presenting_->hasAudience());
    presenting_->refresh();
    awake_.setWanted(isVisible() &&
                     (presenting_->isOn() || studio_.recordings().status() || studio_.cameraOutput().isOn()));
}

void MainWindow::refreshVisibility(const SourceStatus& source)
{
    const bool bars = presenting_->showsPanels();
    const bool panel = bars && (layout_.showsPanel || presenting_->fillsScreen());
    const bool canScrub = source.info.endless ? studio_.options().historyMib > 0
                                              : source.canSeek() && !source.info.name.empty();
    const QWidget* focused = focusWidget();
    panel_->setVisible(panel);
    for (QWidget* bar : std::initializer_list<QWidget*>{menuBar_, toolBar_, workspaces_, statusBar_})
        bar->setVisible(bars);
    hint_->setAllowed(bars);
    transport_->setVisible(bars && canScrub);
    code_->setVisible(code_->isWanted() && (bars || studio_.stage().state().blank == Blank::No));
    table_->setVisible(bars && table_->hasTable());
    table_->fitWindow(height());
    if (focused != nullptr && isVisible() && !focused->isVisible())
        grid_->setFocus();

    code_->setPresenting(!bars);
    refreshNotice();
}

// An audience is to see only the stage, so a notice waits until the panels are back.
void MainWindow::refreshNotice()
{
    if (!presenting_->showsPanels())
        noticeBanner_->hide();
    else if (const std::optional<Notice> notice = std::exchange(heldNotice_, std::nullopt))
        noticeBanner_->showNotice(*notice);
    noticeBanner_->placeAtBottom();
}

bool MainWindow::event(QEvent* event)
{
    const bool result = QWidget::event(event);
    const QEvent::Type type = event->type();
    if (type == QEvent::Show || type == QEvent::Move || type == QEvent::Resize ||
        type == QEvent::WindowStateChange) {
        if (isVisible() && !presenting_->fillsScreen())
            studio_.store().change([this](SavedState& state) {
                state.layout.geometry = saveGeometry().toBase64().toStdString();
            });
        if (isVisible())
            refresh();
    }
    return result;
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (studio_.options().isKiosk && event->spontaneous()) {
        event->ignore();
        return;
    }
    if (presenting_->hasAudience())
        presenting_->setOn(false);
    for (QDialog* dialog : findChildren<QDialog*>())
        dialog->close();
    studio_.update();
    studio_.halt();
    awake_.setWanted(false);
    if (!studio_.options().screenshot.empty())
        lastLook_ = grab().toImage();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (event->mimeData()->hasUrls())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event)
{
    openDropped(event->mimeData()->urls().value(0), studio_.player(), studio_.show(), studio_.code(),
                panel_->presets());
}

} // namespace kernelcam
