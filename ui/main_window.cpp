#include "main_window.h"

#include "common/signals.h"
#include "controls/record_bar.h"
#include "controls/side_panel.h"
#include "controls/source_picker.h"
#include "controls/status_bar.h"
#include "controls/transport_bar.h"
#include "filters/ingest/ingest.h"
#include "key_list.h"
#include "look/widgets.h"
#include "record/snapshot.h"
#include "stage/banner.h"
#include "stage/view_grid.h"

#include <QAction>
#include <QClipboard>
#include <QDropEvent>
#include <QGridLayout>
#include <QGuiApplication>
#include <QMimeData>
#include <QScreen>
#include <QUrl>

namespace kernelcam {

MainWindow::MainWindow(Studio& studio)
    : studio_(studio), grid_(new ViewGrid(studio.pipeline(), [this] { closeAfterDuration(); })),
      stateBanner_(new Banner("sourceState")), noticeBanner_(new Banner("notice")),
      picker_(new SourcePicker(studio, *this)), transport_(new TransportBar(studio, *this, *grid_)),
      recordBar_(new RecordBar(studio, *this)), panel_(new SidePanel(studio)), statusBar_(new StatusBar)
{
    arrange();
    addViewKeys();
    addInputKeys();
    makeAction(*this, "copy", "Copy the picture", Qt::CTRL | Qt::Key_C, [this] { copyPicture(); });
    makeAction(*this, "quit", "Quit", Qt::CTRL | Qt::Key_Q, [this] { close(); });

    setAcceptDrops(true);
    // The offscreen platform claims a small screen, which says nothing about what fits.
    const bool onScreen = QGuiApplication::platformName() != "offscreen";
    resize(QSize(1440, 840).boundedTo(onScreen ? screen()->availableSize() * 0.94 : maximumSize()));
    if (studio.commandLine().fullscreen)
        setWindowState(Qt::WindowFullScreen);
    grid_->setFocus();

    connect(&ticker_, &QTimer::timeout, this, [this] { tick(); });
    ticker_.start(100);
    refresh();
}

QWidget* MainWindow::makeToolBar()
{
    QAction* snapshot = makeAction(*this, "snapshot", "Save a snapshot", Qt::CTRL | Qt::Key_S, [this] {
        if (grid_->shown().result)
            studio_.desk().saveSnapshot(grid_->shown().result, studio_.state().recording);
    });
    QAction* panels = makeAction(*this, "panels", "Show or hide the panel", Qt::CTRL | Qt::Key_B, [this] {
        panelsWanted_ = !panelsWanted_;
        refresh();
    });
    QAction* keys = makeAction(*this, "keys", "List the keys", Qt::Key_F1, [this] { showKeyList(*this); });

    auto* bar = new QWidget;
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(10, 7, 10, 7);
    row->addWidget(picker_);
    row->addWidget(makeButton(transport_->pauseAction(), makeIcon(Icon::Pause)));
    row->addWidget(recordBar_, 1);
    row->addWidget(makeButton(snapshot, makeIcon(Icon::Camera)));
    row->addSpacing(12);
    row->addWidget(makeButton(panels, makeIcon(Icon::Panel)));
    row->addWidget(makeButton(keys, makeIcon(Icon::Help)));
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
    layout->addWidget(grid_, 1, 0);
    layout->addWidget(noticeBanner_, 2, 0);
    layout->addWidget(transport_, 3, 0);
    layout->addWidget(panel_, 1, 1, 3, 1);
    layout->addWidget(statusBar_, 4, 0, 1, 2);
    layout->setRowStretch(1, 1);
}

void MainWindow::addViewKeys()
{
    for (int index = 0; index < 9; ++index) {
        makeAction(*this, "oneView", index == 0 ? "The first view alone; 2 to 9 likewise" : "",
                   Qt::Key_1 + index, [this, index] { showOnly(index); });
    }
    makeAction(*this, "allViews", "All views", Qt::Key_0, [this] { showAllViews(); });
    makeAction(*this, "overlay", "Show or hide the timing", Qt::Key_H, [this] { grid_->toggleOverlay(); });
    makeAction(*this, "fullScreen", "Full screen", Qt::Key_F11, [this] {
        setWindowState(windowState() ^ Qt::WindowFullScreen);
        refresh();
    });
    makeAction(*this, "escape", "Leave a control, a single view or full screen", Qt::Key_Escape,
               [this] { escape(); });
}

void MainWindow::addInputKeys()
{
    makeAction(*this, "mirror", "Mirror", Qt::Key_M, [&pipeline = studio_.pipeline()] {
        pipeline.edit({{&inputMirror, !pipeline.settings().isOn(inputMirror)}});
    });
    makeAction(*this, "rotate", "Rotate", Qt::Key_R, [&pipeline = studio_.pipeline()] {
        const std::size_t next =
            (pipeline.settings().choice<std::size_t>(inputRotate) + 1) % rotations.size();
        pipeline.edit({{&inputRotate, std::string(rotations.at(next))}});
    });
}

void MainWindow::showOnly(int viewIndex)
{
    const Views all = allViews_.empty() ? studio_.pipeline().views() : allViews_;
    if (viewIndex >= std::ssize(all))
        return;
    allViews_ = all;
    studio_.pipeline().setViews({all[viewIndex]});
}

void MainWindow::showAllViews()
{
    if (!allViews_.empty())
        studio_.pipeline().setViews(std::exchange(allViews_, {}));
}

void MainWindow::escape()
{
    if (focusWidget() != grid_)
        grid_->setFocus();
    else if (!allViews_.empty())
        showAllViews();
    else
        setWindowState(windowState() & ~Qt::WindowFullScreen);
}

void MainWindow::copyPicture()
{
    if (!grid_->shown().result)
        return;
    QGuiApplication::clipboard()->setImage(snapshotOf(*grid_->shown().result));
    noticeBanner_->showNotice({"Copied the picture."});
}

void MainWindow::closeAfterDuration()
{
    if (const auto seconds = studio_.commandLine().duration) {
        const double left = *seconds * 1000 - millisecondsSince(grid_->shown().result->frame.arrivedAt);
        QTimer::singleShot(std::max(0, qRound(left)), Qt::PreciseTimer, this, [this] { close(); });
    }
}

void MainWindow::tick()
{
    if (interrupted() || (studio_.isOver() && grid_->hasCaughtUp()))
        close();
    else
        refresh();
}

void MainWindow::refresh()
{
    for (const Notice& notice : studio_.poll())
        noticeBanner_->showNotice(notice);
    const SourceStatus source = studio_.pipeline().sourceStatus();
    const StatisticsSnapshot statistics = studio_.pipeline().statistics().snapshot();
    const SharedResult& shown = grid_->shown().result;

    setWindowTitle(source.info.title.empty()
                       ? "Kernelcam"
                       : qt(source.info.title).replace("[*]", "[*][*]") + " – Kernelcam");
    showSourceState(source);
    grid_->refresh(statistics);
    picker_->refresh(source);
    transport_->refresh(source, shown ? &shown->frame : nullptr);
    recordBar_->refresh();
    panel_->refresh(source);
    statusBar_->refresh(source, statistics);

    const bool bars = panelsWanted_ || !isFullScreen();
    panel_->setVisible(panelsWanted_);
    toolBar_->setVisible(bars);
    statusBar_->setVisible(bars);
    transport_->setVisible(bars && source.canSeek() && !source.info.name.empty());
}

void MainWindow::showSourceState(const SourceStatus& source)
{
    if (source.state != SourceState::Opening)
        lastSettled_ = Clock::now();
    const auto goBack = [this] { studio_.cancelOpening(); };
    bool troubled = true;
    if (source.state == SourceState::Waiting) {
        stateBanner_->showState(qt(source.problem) + " The picture will resume by itself.", true,
                                "Stop waiting", goBack);
    } else if (source.state == SourceState::Failed) {
        stateBanner_->showState(qt(source.problem), true, "Go back", goBack);
    } else if (source.state == SourceState::Opening && millisecondsSince(lastSettled_) > 400) {
        stateBanner_->showState("Opening " + qt(studio_.source().displayName()) + "…", false, "Cancel",
                                goBack);
    } else {
        stateBanner_->hide();
        troubled = false;
    }
    grid_->setDimmed(troubled);
}

void MainWindow::closeEvent(QCloseEvent* /*event*/)
{
    ticker_.stop();
    refresh();
    studio_.pipeline().stop();
    studio_.desk().stop();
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
    studio_.open((url.isLocalFile() ? url.toLocalFile() : url.toString(QUrl::FullyEncoded)).toStdString());
}

} // namespace kernelcam
