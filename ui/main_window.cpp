#include "main_window.h"

#include "benchmark/bench_dialog.h"
#include "code/code_panel.h"
#include "controls/histogram_panel.h"
#include "controls/preset_bar.h"
#include "controls/record_bar.h"
#include "controls/side_panel.h"
#include "controls/source_picker.h"
#include "controls/status_bar.h"
#include "controls/transport_bar.h"
#include "controls/workspace_bar.h"
#include "desktop/presenting.h"
#include "key_list.h"
#include "look/widgets.h"
#include "record/snapshot.h"
#include "stage/banner.h"
#include "stage/inspector.h"
#include "stage/probe_strip.h"
#include "stage/sketcher.h"
#include "stage/tile_titles.h"
#include "table/table_panel.h"

#include <QAction>
#include <QClipboard>
#include <QDropEvent>
#include <QGridLayout>
#include <QGuiApplication>
#include <QMenu>
#include <QMimeData>
#include <QScreen>
#include <QSplitter>
#include <QUrl>

namespace kernelcam {

namespace {

OverlayStyle overlayStyleFor(OverlayDetail detail, bool isPresenting, const SourceStatus& source)
{
    if (source.paused && source.framesBack > 0)
        return {detail, isPresenting, QString("%1 s back").arg(source.secondsBack, 0, 'f', 2)};
    return {detail, isPresenting,
            source.paused                        ? "frozen"
            : source.state == SourceState::Ended ? "still"
                                                 : ""};
}

} // namespace

MainWindow::MainWindow(Studio& studio)
    : studio_(studio), layout_(studio.store().state().layout),
      grid_(new ViewGrid(studio, [this] { noteShown(); })),
      titles_(std::make_unique<TileTitles>(*grid_, studio, *this)),
      inspector_(new Inspector(*grid_, studio, *this, [this] { showInspection(); })),
      sketcher_(new Sketcher(*grid_, studio, *inspector_)), probeStrip_(new ProbeStrip),
      table_(new TablePanel(studio, *grid_)), code_(new CodePanel(studio, *this)),
      stateBanner_(new Banner("sourceState")), noticeBanner_(new Banner("notice")),
      picker_(new SourcePicker(studio, *this)), transport_(new TransportBar(studio, *this, *grid_)),
      recordBar_(new RecordBar(studio, *this)), panel_(new SidePanel(studio, *this)),
      timing_(makeToggle(*this, "timing", "Show the time of each pass", Qt::Key_T,
                         [this](bool on) {
                             changeLayout([on](SavedLayout& layout) {
                                 layout.overlay = on ? OverlayDetail::Full : OverlayDetail::Brief;
                             });
                         })),
      workspaces_(new WorkspaceBar(studio, *inspector_, panel_->histogram().toggleAction(), timing_, *this)),
      statusBar_(new StatusBar(studio)), presenting_(new Presenting(*this, [this] { refresh(); })),
      undo_(makeAction(*this, "undo", "Undo", Qt::CTRL | Qt::Key_Z, [this] { studio_.editor().undo(); })),
      redo_(makeAction(*this, "redo", "Redo", Qt::CTRL | Qt::SHIFT | Qt::Key_Z,
                       [this] { studio_.editor().redo(); }))
{
    arrange();
    addViewKeys();
    addChainKeys();
    redo_->setShortcuts({redo_->shortcut(), Qt::CTRL | Qt::Key_Y});
    makeAction(*this, "copy", "Copy the picture", Qt::CTRL | Qt::Key_C, [this] { copyPicture(); });
    makeAction(*this, "quit", "Quit", Qt::CTRL | Qt::Key_Q, [this] { close(); });
    setAcceptDrops(true);
    restoreGeometryOrChoose();
    grid_->setFocus();
    followStudio();
}

void MainWindow::followStudio()
{
    openingDelay_.setSingleShot(true);
    openingDelay_.setInterval(400);
    connect(&openingDelay_, &QTimer::timeout, this, &MainWindow::refresh);
    connect(&studio_.notices(), &Notices::told, noticeBanner_, &Banner::showNotice);
    connect(&studio_, &Studio::over, this, &MainWindow::closeIfOver, Qt::QueuedConnection);
    connect(&studio_, &Studio::statisticsChanged, this, &MainWindow::refreshOverlay);
    connect(&studio_.player(), &Player::statusChanged, this, &MainWindow::refresh);
    connect(&studio_.store(), &StateStore::changed, this, &MainWindow::refresh);
    connect(&studio_.code(), &CodeSession::changed, this, &MainWindow::refresh);
    connect(&studio_.recordings(), &Recordings::changed, this, &MainWindow::refresh);
    follow(studio_.editor(), &ChainEditor::changed, *this, [this] {
        undo_->setEnabled(studio_.editor().canUndo());
        redo_->setEnabled(studio_.editor().canRedo());
        refreshVisibility(studio_.player().status());
    });
    connect(&studio_.arrangement(), &Arrangement::changed, this, &MainWindow::refresh);
    refresh();
}

void MainWindow::changeLayout(const std::function<void(SavedLayout&)>& change)
{
    studio_.store().change([&](SavedState& state) { change(state.layout); });
}

MainWindow::~MainWindow()
{
    delete inspector_; // Before the pictures, whose last events it would still hear.
}

void MainWindow::restoreGeometryOrChoose()
{
    if (!restoreGeometry(QByteArray::fromBase64(QByteArray::fromStdString(layout_.geometry)))) {
        // The offscreen platform claims a small screen, which says nothing about what fits.
        const bool onScreen = QGuiApplication::platformName() != "offscreen";
        resize(QSize(1440, 880).boundedTo(onScreen ? screen()->availableSize() * 0.94 : maximumSize()));
    }
    if (studio_.commandLine().fullscreen)
        setWindowState(windowState() | Qt::WindowFullScreen);
}

QWidget* MainWindow::makeToolBar()
{
    QAction* snapshot = makeAction(*this, "snapshot", "Save a snapshot", Qt::CTRL | Qt::Key_S, [this] {
        grid_->withWholeViews(
            [this](const SharedResult& result) { studio_.recordings().saveSnapshot(result); });
    });
    QAction* panels = makeAction(*this, "panels", "Show or hide the panel", Qt::CTRL | Qt::Key_B,
                                 [this] { togglePanels(); });
    QAction* keys = makeAction(*this, "keys", "List the keys", Qt::Key_F1, [this] { showKeyList(*this); });

    auto* more = new QMenu(this);
    more->addAction(makeAction(*this, "benchmark", "Benchmark this computer…", Qt::Key_B,
                               [this] { showBenchmark(studio_, *this); }));
    more->addAction(keys);

    auto* bar = new QWidget;
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(10, 6, 10, 4);
    row->setSpacing(4);
    row->addWidget(picker_);
    row->addWidget(makeButton(transport_->pauseAction(), makeIcon(Icon::Pause)));
    row->addSpacing(12);
    row->addWidget(makeButton(undo_, makeIcon(Icon::Undo)));
    row->addWidget(makeButton(redo_, makeIcon(Icon::Redo)));
    row->addWidget(recordBar_, 1);
    row->addWidget(makeButton(snapshot, makeIcon(Icon::Camera)));
    row->addSpacing(12);
    row->addWidget(presenting_->makeButtons());
    row->addWidget(makeButton(panels, makeIcon(Icon::Panel)));
    row->addWidget(makeButton(keys, makeIcon(Icon::Help)));
    row->addWidget(makeMenuButton(*this, "more", "Benchmark and help", more));
    return bar;
}

void MainWindow::arrange()
{
    // The source's banner lies over pictures that have stopped. A notice must not cover live ones.
    auto* overPictures = new QVBoxLayout(grid_);
    overPictures->setSizeConstraint(QLayout::SetNoConstraint);
    overPictures->setContentsMargins(40, 8, 40, 8);
    overPictures->addStretch();
    overPictures->addWidget(stateBanner_);
    overPictures->addStretch();

    toolBar_ = makeToolBar();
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
    layout->addWidget(sides, 2, 0);
    layout->addWidget(probeStrip_, 3, 0);
    layout->addWidget(table_, 4, 0);
    layout->addWidget(noticeBanner_, 5, 0);
    layout->addWidget(transport_, 6, 0);
    layout->addWidget(panel_, 1, 1, 6, 1);
    layout->addWidget(statusBar_, 7, 0, 1, 2);
    layout->setRowStretch(2, 1);
    layout->setColumnStretch(0, 1);
}

void MainWindow::addViewKeys()
{
    Arrangement& arrangement = studio_.arrangement();
    for (int index = 0; index < 9; ++index) {
        makeAction(*this, "oneView", index == 0 ? "The first view alone; 2 to 9 likewise" : "",
                   Qt::Key_1 + index, [&arrangement, index] { arrangement.showAlone(index); });
    }
    makeAction(*this, "allViews", "All views", Qt::Key_0, [&arrangement] { arrangement.showAll(); });
    makeAction(*this, "overlay", "Show or hide the timing", Qt::Key_H, [this] {
        changeLayout([](SavedLayout& layout) {
            layout.overlay =
                layout.overlay == OverlayDetail::Hidden ? OverlayDetail::Brief : OverlayDetail::Hidden;
        });
    });
    makeAction(*this, "escape", "Leave a control, the probe, a zoom, one view or full screen", Qt::Key_Escape,
               [this] { escape(); });
}

void MainWindow::addChainKeys()
{
    for (const Chain builtIn; const Control& control : builtIn.controls()) {
        if (control.param->shortcut != 0)
            makeAction(*this, "cycle", qt(control.param->label),
                       QKeySequence(QString(control.param->shortcut)),
                       [this, key = control.key] { studio_.editor().cycle(key); });
    }
    makeAction(*this, "restart", "Make every step learn again", Qt::Key_N, [this] { studio_.relearnAll(); });
}

void MainWindow::togglePanels()
{
    if (presenting_->isOn())
        presenting_->togglePanels();
    else
        changeLayout([](SavedLayout& layout) { layout.showsPanel = !layout.showsPanel; });
}

void MainWindow::escape()
{
    if (focusWidget() != grid_)
        grid_->setFocus();
    else if (sketcher_->escape() || inspector_->escape())
        return;
    else if (studio_.arrangement().isAlone())
        studio_.arrangement().showAll();
    else
        presenting_->setOn(false);
}

void MainWindow::copyPicture()
{
    grid_->withWholeViews([this](const SharedResult& result) {
        QGuiApplication::clipboard()->setImage(snapshotOf(*result));
        noticeBanner_->showNotice({"Copied the picture."});
    });
}

void MainWindow::showInspection()
{
    if (const bool wanted = inspector_->arithmeticAction()->isChecked(); wanted == probeStrip_->isHidden()) {
        probeStrip_->setVisible(wanted);
        layout()->activate();
    }
    workspaces_->showZoom();
    const std::optional<Point> probe = inspector_->probe();
    statusBar_->showProbe(probe);
    if (probe && grid_->shown().result && probeStrip_->isVisible())
        probeStrip_->explain(*grid_->shown().result, *probe, inspector_->probedView(), inspector_->isHeld());
}

void MainWindow::noteShown()
{
    titles_->refresh();
    panel_->histogram().showResult(*grid_->shown().result);
    table_->showResult(grid_->shown().result);
    code_->showResult(grid_->shown().result);
    inspector_->refresh();
    showInspection();
    if (studio_.isOver())
        QMetaObject::invokeMethod(this, &MainWindow::closeIfOver, Qt::QueuedConnection);
    if (std::exchange(hasShownAFrame_, true))
        return;
    if (const auto seconds = studio_.commandLine().duration) {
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
    showSourceState(source);
    refreshVisibility(source);
    refreshOverlay();
    timing_->setChecked(layout_.overlay == OverlayDetail::Full);
    presenting_->refresh();
    awake_.setWanted(isVisible() && (presenting_->isOn() || studio_.recordings().status()));
}

void MainWindow::refreshOverlay()
{
    grid_->refresh(studio_.latestStatistics(),
                   overlayStyleFor(layout_.overlay, presenting_->isOn(), studio_.player().status()));
}

void MainWindow::refreshVisibility(const SourceStatus& source)
{
    const bool bars = presenting_->showsPanels();
    const bool panel = bars && (layout_.showsPanel || presenting_->isOn());
    const bool canScrub = source.info.endless ? studio_.commandLine().historyMib > 0
                                              : source.canSeek() && !source.info.name.empty();
    const QWidget* focused = focusWidget();
    panel_->setVisible(panel);
    for (QWidget* bar : std::initializer_list<QWidget*>{toolBar_, workspaces_, statusBar_})
        bar->setVisible(bars);
    transport_->setVisible(bars && canScrub);
    code_->setVisible(code_->isWanted());
    table_->setVisible(bars && table_->hasTable());
    table_->setFixedHeight(std::clamp(height() * 20 / 100, 130, 320));
    if (focused != nullptr && isVisible() && !focused->isVisible())
        grid_->setFocus();

    probeStrip_->setFixedHeight(std::clamp(height() * 22 / 100, 140, 480));
}

void MainWindow::showSourceState(const SourceStatus& source)
{
    const bool isOpening = source.state == SourceState::Opening;
    if (!std::exchange(wasOpening_, isOpening) && isOpening)
        openingDelay_.start();
    const auto goBack = [this] { studio_.player().cancelOpening(); };
    bool troubled = true;
    if (source.state == SourceState::Waiting) {
        stateBanner_->showState(qt(source.problem) + " The picture will resume by itself.", true,
                                "Stop waiting", goBack);
    } else if (source.state == SourceState::Failed) {
        stateBanner_->showState(qt(source.problem), true, "Go back", goBack);
    } else if (isOpening && !openingDelay_.isActive()) {
        stateBanner_->showState("Opening " + qt(studio_.player().source().displayName()) + "…", false,
                                "Cancel", goBack);
    } else {
        stateBanner_->hide();
        troubled = false;
    }
    grid_->setDimmed(troubled);
}

bool MainWindow::event(QEvent* event)
{
    const bool result = QWidget::event(event);
    const QEvent::Type type = event->type();
    if (type == QEvent::Show || type == QEvent::Move || type == QEvent::Resize ||
        type == QEvent::WindowStateChange) {
        if (isVisible() && !presenting_->isOn())
            changeLayout(
                [this](SavedLayout& layout) { layout.geometry = saveGeometry().toBase64().toStdString(); });
        if (isVisible())
            refresh();
    }
    return result;
}

void MainWindow::closeEvent(QCloseEvent* /*event*/)
{
    for (QDialog* dialog : findChildren<QDialog*>())
        dialog->close();
    studio_.update();
    studio_.halt();
    awake_.setWanted(false);
    if (!studio_.commandLine().screenshot.empty())
        lastLook_ = grab().toImage();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (event->mimeData()->hasUrls())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event)
{
    const QUrl url = event->mimeData()->urls().value(0);
    if (url.isLocalFile() && url.fileName().endsWith(".toml", Qt::CaseInsensitive))
        panel_->presets().use(url.toLocalFile().toStdString());
    else if (url.isLocalFile() && url.fileName().endsWith(".cu", Qt::CaseInsensitive))
        studio_.code().open(url.toLocalFile().toStdString());
    else
        studio_.player().open(
            (url.isLocalFile() ? url.toLocalFile() : url.toString(QUrl::FullyEncoded)).toStdString());
}

} // namespace kernelcam
