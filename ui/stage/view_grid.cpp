#include "stage/view_grid.h"

#include "look/widgets.h"

#include <QPainter>

namespace kernelcam {
namespace {

constexpr int margin = 10;

} // namespace

ViewGrid::ViewGrid(Pipeline& pipeline, std::function<void()> onFirstFrame)
    : pipeline_(pipeline), onFirstFrame_(std::move(onFirstFrame)),
      presenter_(std::make_shared<Presenter>(pipeline.statistics(), [this] {
          QMetaObject::invokeMethod(this, [this] { showNewest(); }, Qt::QueuedConnection);
      }))
{
    setObjectName("views");
    setAccessibleName("Pictures");
    setAttribute(Qt::WA_OpaquePaintEvent);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(320, 240);
    pipeline_.attach(presenter_);
}

ViewGrid::~ViewGrid()
{
    pipeline_.detach(presenter_);
    presenter_->stop();
}

void ViewGrid::showNewest()
{
    const auto start = Clock::now();
    if (!presenter_->swapNewest(shown_))
        return;
    Statistics& statistics = pipeline_.statistics();
    if (overlay_.card().isNull())
        overlay_.update(statistics.snapshot(), textUnit(), pixelRatio_);
    repaint(); // Not update(), so that the time includes handing the pixels to the window system.
    if (!shown_.hasNewFrame)
        return;
    statistics.countPassed(Stage::Display);
    statistics.addPaint(millisecondsSince(start), millisecondsSince(shown_.result->frame.arrivedAt));
    if (onFirstFrame_)
        std::exchange(onFirstFrame_, nullptr)();
}

void ViewGrid::refresh(const StatisticsSnapshot& statistics)
{
    if (pixelRatio_ != devicePixelRatioF()) // It has moved to another screen.
        announceArea();
    const QSizeF before = overlay_.card().deviceIndependentSize();
    if (overlayVisible_ && overlay_.update(statistics, textUnit(), pixelRatio_) && !shown_.tiles.empty()) {
        const QSizeF size = before.expandedTo(overlay_.card().deviceIndependentSize());
        update(QRectF(placeOf(shown_.tiles.front()).topLeft(), size + QSizeF(2 * margin, 2 * margin))
                   .toAlignedRect());
    }
}

void ViewGrid::setDimmed(bool dimmed)
{
    if (std::exchange(dimmed_, dimmed) != dimmed)
        update();
}

void ViewGrid::toggleOverlay()
{
    overlayVisible_ = !overlayVisible_;
    update();
}

// Text grows with the window, so that it reads from the back of a room.
int ViewGrid::textUnit() const
{
    return std::clamp(std::min(width() / 90, height() / 50), 12, 36);
}

void ViewGrid::resizeEvent(QResizeEvent* /*event*/)
{
    announceArea();
}

void ViewGrid::announceArea()
{
    pixelRatio_ = devicePixelRatioF();
    const auto pixels = [this](int length) { return std::max(1, qRound(length * pixelRatio_)); };
    presenter_->setArea({pixels(width() - 2 * margin), pixels(height() - 2 * margin)},
                        {pixels(margin), pixels(2 * textUnit())});
}

QRectF ViewGrid::placeOf(const Presentation::Tile& tile) const
{
    // On whole device pixels, so that drawing is a plain copy.
    const int inset = qRound(margin * pixelRatio_);
    return {QPointF(tile.place.x + inset, tile.place.y + inset) / pixelRatio_,
            QSizeF(tile.place.size.width, tile.place.size.height) / pixelRatio_};
}

void ViewGrid::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    QRegion background(rect());
    for (const Presentation::Tile& tile : shown_.tiles)
        background -= placeOf(tile).toAlignedRect().adjusted(1, 1, -1, -1);
    for (const QRect& gap : background)
        painter.fillRect(gap, colours::stage);

    QFont titleFont = font();
    titleFont.setPixelSize(textUnit() + 1);
    titleFont.setBold(true);
    painter.setFont(titleFont);
    painter.setPen(colours::muted);
    for (const Presentation::Tile& tile : shown_.tiles) {
        const QRectF place = placeOf(tile);
        painter.drawImage(place, QImage(reinterpret_cast<const uchar*>(tile.pixels.data()),
                                        tile.place.size.width, tile.place.size.height, QImage::Format_RGB32));
        if (dimmed_)
            painter.fillRect(place, QColor(0, 0, 0, 170));
        painter.drawText(place.topLeft() + QPointF(1, -0.55 * textUnit()), qt(tile.view->title));
    }
    if (overlayVisible_ && !dimmed_ && !shown_.tiles.empty())
        painter.drawPixmap(placeOf(shown_.tiles.front()).topLeft().toPoint() + QPoint(8, 8), overlay_.card());
}

} // namespace kernelcam
