#include "stage/inspector.h"

#include "look/widgets.h"

#include <QAction>
#include <QMouseEvent>

namespace kernelcam {

Inspector::Inspector(ViewGrid& grid, Studio& studio, QWidget& window, std::function<void()> onChange)
    : QObject(&window), grid_(grid), inspection_(studio.inspection()), onChange_(std::move(onChange)),
      arithmetic_(makeToggle(window, "arithmetic", "Show a pixel's arithmetic", Qt::Key_P,
                             [this](bool on) {
                                 held_ = false;
                                 setProbe(on ? probe_ : std::nullopt);
                                 refresh();
                             })),
      compare_(makeToggle(window, "compare", "Pin this chain as A, and compare", Qt::Key_A,
                          [this, &studio](bool on) {
                              inspection_.change([&](Inspection::State& state) {
                                  state.pinned = on ? std::optional(studio.editor().chain()) : std::nullopt;
                                  state.wipe = viewport_.left + 0.5 / viewport_.zoom;
                              });
                          })),
      fit_(makeAction(window, "fit", "Show the whole picture", Qt::Key_Z, [this] { setViewport({}); }))
{
    addKeys(window);
    grid_.setMouseTracking(true);
    grid_.installEventFilter(this);
}

void Inspector::addKeys(QWidget& window)
{
    makeAction(window, "zoomIn", "Zoom in", {}, [this] {
        zoomBy(2);
    })->setShortcuts({Qt::Key_Plus, Qt::Key_Equal});
    makeAction(window, "zoomOut", "Zoom out", Qt::Key_Minus, [this] { zoomBy(0.5); });
    for (const auto& [key, step] : {std::pair{Qt::Key_Left, QPoint(-1, 0)},
                                    {Qt::Key_Right, {1, 0}},
                                    {Qt::Key_Up, {0, -1}},
                                    {Qt::Key_Down, {0, 1}}}) {
        const bool isListed = key == Qt::Key_Left;
        const QPoint by = step;
        makeAction(grid_, "pan", isListed ? "Pan; the other arrows likewise" : "", Qt::SHIFT | key,
                   [this, by] { setViewport(viewport_.panned(by.x() / 8.0, by.y() / 8.0)); })
            ->setShortcutContext(Qt::WidgetShortcut);
        makeAction(grid_, "nudge", isListed ? "Move the probe; the other arrows likewise" : "",
                   Qt::CTRL | key, [this, by] { nudgeProbe(by.x(), by.y()); })
            ->setShortcutContext(Qt::WidgetShortcut);
    }
    for (const int direction : {-1, 1}) {
        makeAction(window, "wipe", direction < 0 ? "Move the wipe left" : "Move the wipe right",
                   direction < 0 ? Qt::Key_BracketLeft : Qt::Key_BracketRight, [this, direction] {
                       setWipe(inspection_.state().wipe + direction * 0.05 / viewport_.zoom);
                   });
    }
}

void Inspector::refresh()
{
    const SharedResult& result = grid_.shown().result;
    if (!result)
        return;
    const auto [width, height] = result->size();
    setViewport(viewport_.zoomed(1, 0, 0, result->size()));
    if (probe_ && (probe_->x >= width || probe_->y >= height))
        setProbe(std::nullopt);
    if (!probe_ && arithmetic_->isChecked()) {
        const Crop crop = viewport_.of(result->size());
        setProbe(
            Point{static_cast<int>(crop.x + crop.width / 2), static_cast<int>(crop.y + crop.height / 2)});
    }
    inspection_.change([this](Inspection::State& state) { state.explains = arithmetic_->isChecked(); });
}

bool Inspector::escape()
{
    if (arithmetic_->isChecked())
        arithmetic_->trigger();
    else if (viewport_.zoom > 1)
        setViewport({});
    else
        return false;
    return true;
}

bool Inspector::eventFilter(QObject* /*watched*/, QEvent* event)
{
    switch (event->type()) {
    case QEvent::MouseButtonPress:
    case QEvent::MouseButtonDblClick: press(*static_cast<QMouseEvent*>(event)); break;
    case QEvent::MouseMove: move(*static_cast<QMouseEvent*>(event)); break;
    case QEvent::MouseButtonRelease: release(*static_cast<QMouseEvent*>(event)); break;
    case QEvent::Leave: pointAt({-1, -1}); break;
    case QEvent::Wheel: {
        const auto& wheel = *static_cast<QWheelEvent*>(event);
        if (const Presentation::Tile* tile = grid_.tileAt(wheel.position())) {
            const QRectF place = grid_.frameOf(*tile).place;
            const QPointF inside = wheel.position() - place.topLeft();
            setViewport(viewport_.zoomed(std::pow(2, wheel.angleDelta().y() / 240.0),
                                         inside.x() / place.width(), inside.y() / place.height(),
                                         grid_.shown().result->size()));
        }
        break;
    }
    default: break;
    }
    return false;
}

bool Inspector::isOnWipe(const TileFrame& frame, QPointF position) const
{
    const auto& comparison = grid_.shown().result->comparison;
    return comparison && std::abs(position.x() - frame.wipeOnScreen(comparison->wipe)) < 1.4 * frame.textUnit;
}

void Inspector::press(const QMouseEvent& event)
{
    const Presentation::Tile* tile = grid_.tileAt(event.position());
    if (tile == nullptr || event.button() != Qt::LeftButton)
        return;
    dragged_ = grid_.frameOf(*tile);
    lastPosition_ = event.position();
    drag_ = isOnWipe(dragged_, event.position()) ? Drag::Wipe : Drag::Undecided;
}

void Inspector::move(const QMouseEvent& event)
{
    const QPointF moved = event.position() - lastPosition_;
    if (drag_ == Drag::Undecided && moved.manhattanLength() > 4)
        drag_ = compare_->isChecked() && viewport_.zoom == 1 ? Drag::Wipe : Drag::Pan;
    if (drag_ == Drag::Pan) {
        lastPosition_ = event.position();
        setViewport(
            viewport_.panned(-moved.x() / dragged_.place.width(), -moved.y() / dragged_.place.height()));
    } else if (drag_ == Drag::Wipe) {
        const double x = std::clamp(event.position().x(), dragged_.place.left(), dragged_.place.right());
        setWipe(dragged_.toPicture({x, 0}).x() / grid_.shown().result->size().width);
    } else if (drag_ == Drag::None) {
        pointAt(event.position());
    }
}

// A click holds the probe there, and a click on the held probe lets it go.
void Inspector::release(const QMouseEvent& event)
{
    if (std::exchange(drag_, Drag::None) != Drag::Undecided)
        return;
    const bool letsGo =
        held_ && probe_ &&
        (dragged_.toScreen(probe_->x + 0.5, probe_->y + 0.5) - event.position()).manhattanLength() <
            std::max(12.0, dragged_.pixelSide() / 2);
    held_ = false;
    pointAt(event.position());
    arithmetic_->setChecked(true);
    held_ = !letsGo;
    refresh();
    onChange_();
}

void Inspector::pointAt(QPointF position)
{
    const Presentation::Tile* tile = grid_.tileAt(position);
    if (tile == nullptr) {
        grid_.unsetCursor();
        if (!arithmetic_->isChecked())
            setProbe(std::nullopt);
        return;
    }
    const TileFrame frame = grid_.frameOf(*tile);
    grid_.setCursor(isOnWipe(frame, position) ? Qt::SplitHCursor : Qt::CrossCursor);
    if (held_)
        return;
    const QPointF at = frame.toPicture(position);
    const auto [width, height] = grid_.shown().result->size();
    probedView_ = tile->view;
    setProbe(
        Point{std::min(static_cast<int>(at.x()), width - 1), std::min(static_cast<int>(at.y()), height - 1)});
}

void Inspector::setViewport(Viewport viewport)
{
    if (std::exchange(viewport_, viewport) == viewport)
        return;
    grid_.setViewport(viewport_);
    onChange_();
}

// About the probe if it is in sight, which also brings that to the middle.
void Inspector::zoomBy(double factor)
{
    if (!grid_.shown().result)
        return;
    const Size size = grid_.shown().result->size();
    const Crop crop = viewport_.of(size);
    QPointF about(0.5, 0.5);
    if (probe_)
        about = {(probe_->x + 0.5 - crop.x) / crop.width, (probe_->y + 0.5 - crop.y) / crop.height};
    if (!QRectF(0, 0, 1, 1).contains(about))
        about = {0.5, 0.5};
    setViewport(
        viewport_.zoomed(factor, about.x(), about.y(), size).panned(about.x() - 0.5, about.y() - 0.5));
}

void Inspector::setProbe(std::optional<Point> probe)
{
    probe_ = probe;
    grid_.setProbe(probe);
    inspection_.change([probe](Inspection::State& state) { state.probe = probe; });
    onChange_();
}

void Inspector::nudgeProbe(int right, int down)
{
    arithmetic_->setChecked(true);
    refresh();
    if (!probe_)
        return;
    const Size size = grid_.shown().result->size();
    const Point at{std::clamp(probe_->x + right, 0, size.width - 1),
                   std::clamp(probe_->y + down, 0, size.height - 1)};
    held_ = true;
    setProbe(at);
    const Crop crop = viewport_.of(size);
    const auto beyond = [](int pixel, double start, double length) {
        return (pixel - std::clamp<double>(pixel, start, std::max(start, start + length - 1))) / length;
    };
    setViewport(viewport_.panned(beyond(at.x, crop.x, crop.width), beyond(at.y, crop.y, crop.height)));
}

void Inspector::setWipe(double share)
{
    inspection_.change([share](Inspection::State& state) { state.wipe = std::clamp(share, 0.0, 1.0); });
}

} // namespace kernelcam
