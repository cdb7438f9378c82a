#include "stage/view_grid.h"

#include "look/widgets.h"
#include "stage/readouts.h"

#include <QPainter>

namespace kernelcam {
namespace {

constexpr int margin = 10;

} // namespace

ViewGrid::ViewGrid(Studio& studio, std::function<void()> onShown)
    : studio_(studio), onShown_(std::move(onShown)),
      presenter_(std::make_shared<Presenter>(&studio.statistics(), [this] {
          QMetaObject::invokeMethod(this, [this] { showNewest(); }, Qt::QueuedConnection);
      }))
{
    setObjectName("views");
    setAccessibleName("Pictures");
    setAttribute(Qt::WA_OpaquePaintEvent);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(320, 200);
    studio_.attach(presenter_);
}

ViewGrid::~ViewGrid()
{
    studio_.detach(presenter_);
    presenter_->stop();
}

void ViewGrid::showNewest()
{
    const auto start = SteadyClock::now();
    if (!presenter_->swapNewest(shown_))
        return;
    Statistics& statistics = studio_.statistics();
    if (overlay_.card().isNull())
        overlay_.update(statistics.snapshot(), style_, textUnit(), pixelRatio_);
    onShown_();
    if (!awaitingWholeViews_.empty() && shown_.result->hasWholeViews()) {
        for (const auto& use : std::exchange(awaitingWholeViews_, {}))
            use(shown_.result);
        setProbe(probe_);
    }
    const bool moved = notePlaces();
    const auto hasReadouts = [this](const Presentation::Tile& tile) {
        return !readoutsOf(*shown_.result, tile.view).isEmpty();
    };
    const bool hadReadouts = std::exchange(hasReadouts_, std::ranges::any_of(shown_.tiles, hasReadouts));
    // Not update(), so that the time includes handing the pixels to the window system.
    if (moved || hadReadouts || hasReadouts_ || probe_)
        repaint();
    else
        repaint(pictures_);
    if (!shown_.hasNewFrame)
        return;
    statistics.countPassed(Stage::Display);
    statistics.addPaint(millisecondsSince(start),
                        studio_.clock().millisecondsSince(shown_.result->frame.arrivedAt));
}

void ViewGrid::withWholeViews(std::function<void(const SharedResult&)> use)
{
    if (!shown_.result)
        return;
    if (shown_.result->hasWholeViews()) {
        use(shown_.result);
        return;
    }
    awaitingWholeViews_.push_back(std::move(use));
    presenter_->setNeedsWholeViews(true);
    studio_.repeatFrame();
}

bool ViewGrid::notePlaces()
{
    const auto placeOf = [this](const Presentation::Tile& tile) { return frameOf(tile).place; };
    if (std::ranges::equal(shown_.tiles, places_, {}, placeOf))
        return false;
    places_.clear();
    pictures_ = {};
    for (const Presentation::Tile& tile : shown_.tiles)
        pictures_ += places_.emplace_back(placeOf(tile)).toAlignedRect();
    return true;
}

void ViewGrid::refresh(const StatisticsSnapshot& statistics, OverlayStyle style)
{
    if (pixelRatio_ != devicePixelRatioF()) // It has moved to another screen.
        announceArea();
    if (style.detail != style_.detail)
        update();
    style_ = std::move(style);
    const QRect before = overlayPlace();
    if (style_.detail != OverlayDetail::Hidden &&
        overlay_.update(statistics, style_, textUnit(), pixelRatio_))
        update(before | overlayPlace());
}

// Above the pictures, beside them or in a gap of their last row. Failing that, over as little of the first
// as the margin allows.
QRect ViewGrid::overlayPlace() const
{
    if (shown_.tiles.empty())
        return {};
    const QPoint first = frameOf(shown_.tiles.front()).place.topLeft().toPoint();
    const QSize size = QRectF({}, overlay_.card().deviceIndependentSize()).toAlignedRect().size();
    if (const int top = first.y() - 2 * textUnit() - size.height(); top >= 0)
        return {{first.x(), top}, size};
    if (const int left = first.x() - margin - size.width(); left >= 0)
        return {{left, first.y()}, size};
    const QRect last = frameOf(shown_.tiles.back()).place.toAlignedRect();
    if (const QRect gap({last.right() + 1 + margin, last.top()}, size); rect().contains(gap))
        return gap;
    return {{margin + 8, std::max(0, std::min(first.y() + 8, height() - size.height()))}, size};
}

void ViewGrid::setDimmed(bool dimmed)
{
    if (std::exchange(dimmed_, dimmed) != dimmed)
        update();
}

void ViewGrid::setProbe(std::optional<Point> probe)
{
    if (std::exchange(probe_, probe) != probe)
        update();
    presenter_->setNeedsWholeViews(probe_ || !awaitingWholeViews_.empty());
}

void ViewGrid::setChosenRow(std::optional<ChosenRow> row)
{
    chosenRow_ = std::move(row);
    update();
}

const Presentation::Tile* ViewGrid::tileAt(QPointF position) const
{
    for (const Presentation::Tile& tile : shown_.tiles) {
        if (frameOf(tile).place.contains(position))
            return &tile;
    }
    return nullptr;
}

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

TileFrame ViewGrid::frameOf(const Presentation::Tile& tile) const
{
    // On whole device pixels, so that drawing is a plain copy.
    const int inset = qRound(margin * pixelRatio_);
    return {{QPointF(tile.place.x + inset, tile.place.y + inset) / pixelRatio_,
             QSizeF(tile.place.size.width, tile.place.size.height) / pixelRatio_},
            shown_.crop,
            textUnit()};
}

void ViewGrid::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    QRegion background(rect());
    for (const Presentation::Tile& tile : shown_.tiles)
        background -= frameOf(tile).place.toAlignedRect().adjusted(1, 1, -1, -1);
    for (const QRect& gap : background)
        painter.fillRect(gap, colours::stage);

    for (const Presentation::Tile& tile : shown_.tiles) {
        const TileFrame frame = frameOf(tile);
        painter.drawImage(frame.place, QImage(static_cast<const uchar*>(tile.pixels.planes[0].data),
                                              tile.pixels.layout.width, tile.pixels.layout.height,
                                              tile.pixels.planes[0].pitch, QImage::Format_RGB32));
        if (dimmed_) {
            painter.fillRect(frame.place, QColor(0, 0, 0, 170));
            continue;
        }
        marks_.draw(painter, frame, *shown_.result, tile.view, probe_);
        painter.save();
        painter.setClipRect(frame.place);
        painter.setRenderHint(QPainter::Antialiasing);
        drawRowMarks(painter, frame, *shown_.result, tile.view, chosenRow_);
        drawSketch(painter, frame, tile.view);
        painter.restore();
    }
    if (style_.detail != OverlayDetail::Hidden && !dimmed_ && !shown_.tiles.empty())
        painter.drawPixmap(overlayPlace().topLeft(), overlay_.card());
}

} // namespace kernelcam
