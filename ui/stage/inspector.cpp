#include "stage/inspector.h"

#include "look/widgets.h"
#include "menus/actions.h"

#include <QAction>
#include <QMouseEvent>

namespace kernelcam {

Inspector::Inspector(ViewGrid& grid, Inspection& inspection, StageModel& stage, ChainEditor& editor,
                     QWidget& window)
    : QObject(&window), grid_(grid), inspection_(inspection), stage_(stage),
      arithmetic_(makeToggle(window, Action::Arithmetic,
                             [this](bool on) {
                                 stage_.change([on](StageState& state) {
                                     state.showsArithmetic = on;
                                     state.holdsProbe = false;
                                     state.probe = on ? state.probe : std::nullopt;
                                 });
                                 refresh();
                             })),
      compare_(makeToggle(window, Action::Compare,
                          [this, &editor](bool on) {
                              inspection_.change([&](Inspection::State& state) {
                                  state.pinned = on ? std::optional(editor.chain()) : std::nullopt;
                                  state.wipe = viewport().left + 0.5 / viewport().zoom;
                              });
                          })),
      fit_(makeAction(window, Action::Fit, [this] { setViewport({}); }))
{
    addKeys(window);
    grid_.setMouseTracking(true);
    grid_.installEventFilter(this);
    connect(&stage_, &StageModel::changed, this,
            [this] { arithmetic_->setChecked(state().showsArithmetic); });
    connect(&inspection_, &Inspection::changed, this,
            [this] { compare_->setChecked(inspection_.state().pinned.has_value()); });
    // A mouse that has been put down must not leave its arrow in a film.
    stillness_.setSingleShot(true);
    stillness_.setInterval(std::chrono::seconds(2));
    connect(&stillness_, &QTimer::timeout, this, [this] {
        if (!state().hasSpotlight)
            notePointer({-1, -1});
    });
}

void Inspector::addKeys(QWidget& window)
{
    makeAction(window, Action::ZoomIn, [this] { zoomBy(2); });
    makeAction(window, Action::ZoomOut, [this] { zoomBy(0.5); });
    for (const auto& [key, step, name] : {std::tuple{Qt::Key_Left, QPoint(-1, 0), "Left"},
                                          {Qt::Key_Right, {1, 0}, "Right"},
                                          {Qt::Key_Up, {0, -1}, "Up"},
                                          {Qt::Key_Down, {0, 1}, "Down"}}) {
        const QPoint by = step;
        makeMember(grid_, Action::Pan, name, Qt::SHIFT | key, [this, by] {
            setViewport(viewport().panned(by.x() / 8.0, by.y() / 8.0));
        })->setShortcutContext(Qt::WidgetShortcut);
        makeMember(grid_, Action::Nudge, name, Qt::CTRL | key, [this, by] {
            nudgeProbe(by.x(), by.y());
        })->setShortcutContext(Qt::WidgetShortcut);
    }
    for (const int direction : {-1, 1}) {
        makeMember(window, Action::Wipe, direction < 0 ? "Left" : "Right",
                   direction < 0 ? Qt::Key_BracketLeft : Qt::Key_BracketRight,
                   [this, direction] { setWipe(inspection_.state().wipe + direction * 0.05 / zoom()); });
    }
    QAction* spotlight = makeToggle(window, Action::Spotlight, [this](bool on) {
        stage_.change([on](StageState& state) { state.hasSpotlight = on; });
        notePointer(grid_.mapFromGlobal(QCursor::pos()));
    });
    connect(&stage_, &StageModel::changed, spotlight,
            [this, spotlight] { spotlight->setChecked(state().hasSpotlight); });
}

void Inspector::refresh()
{
    const SharedResult& result = grid_.shown().result;
    if (!result)
        return;
    // A slide may have set these for a picture that has yet to come, so they are checked only when its size
    // changes.
    if (const Size size = probedSize(); std::exchange(size_, size) != size) {
        setViewport(viewport().zoomed(1, 0, 0, largestSides(result->sizesOf(result->visible))));
        if (const std::optional<Point> probe = state().probe;
            probe && (probe->x >= size_.width || probe->y >= size_.height))
            setProbe(std::nullopt);
    }
    if (!state().probe && state().showsArithmetic) {
        const Crop crop = viewport().of(size_);
        setProbe(
            Point{static_cast<int>(crop.x + crop.width / 2), static_cast<int>(crop.y + crop.height / 2)});
    }
}

bool Inspector::escape()
{
    if (arithmetic_->isChecked())
        arithmetic_->trigger();
    else if (viewport().zoom > 1)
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
    case QEvent::Leave:
        notePointer({-1, -1});
        pointAt({-1, -1});
        break;
    case QEvent::Wheel: {
        const auto& wheel = *static_cast<QWheelEvent*>(event);
        if (const Presentation::Tile* tile = grid_.tileAt(wheel.position())) {
            const QRectF place = grid_.frameOf(*tile).place;
            const QPointF inside = wheel.position() - place.topLeft();
            setViewport(viewport().zoomed(std::pow(2, wheel.angleDelta().y() / 240.0),
                                          inside.x() / place.width(), inside.y() / place.height(),
                                          tile->geometry.size));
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
    return comparison && std::abs(position.x() - frame.wipeOnScreen(*comparison)) < 1.4 * frame.textUnit;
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
    notePointer(event.position());
    const QPointF moved = event.position() - lastPosition_;
    if (drag_ == Drag::Undecided && moved.manhattanLength() > 4)
        drag_ = compare_->isChecked() && viewport().zoom == 1 ? Drag::Wipe : Drag::Pan;
    if (drag_ == Drag::Pan) {
        lastPosition_ = event.position();
        setViewport(
            viewport().panned(-moved.x() / dragged_.place.width(), -moved.y() / dragged_.place.height()));
    } else if (drag_ == Drag::Wipe) {
        const double x = std::clamp(event.position().x(), dragged_.place.left(), dragged_.place.right());
        setWipe(dragged_.toPicture({x, 0}).x() / dragged_.geometry.size.width);
    } else if (drag_ == Drag::None) {
        pointAt(event.position());
    }
}

// A click holds the probe there, and a click on the held probe lets it go.
void Inspector::release(const QMouseEvent& event)
{
    if (std::exchange(drag_, Drag::None) != Drag::Undecided)
        return;
    const std::optional<Point> probe = state().holdsProbe ? state().probe : std::nullopt;
    const std::optional<Point> held =
        probe ? grid_.shown().result->geometryOf(state().probedView).pixelIn(dragged_.geometry, *probe)
              : std::nullopt;
    const bool letsGo =
        held && (dragged_.toScreen(held->x + 0.5, held->y + 0.5) - event.position()).manhattanLength() <
                    std::max(12.0, dragged_.pixelSide() / 2);
    stage_.change([](StageState& state) { state.holdsProbe = false; });
    pointAt(event.position());
    stage_.change([letsGo](StageState& state) {
        state.showsArithmetic = true;
        state.holdsProbe = !letsGo;
    });
    refresh();
}

void Inspector::notePointer(QPointF position)
{
    std::optional<Pointer> pointer;
    if (const Presentation::Tile* tile = grid_.tileAt(position)) {
        const QRectF place = grid_.frameOf(*tile).place;
        pointer = {static_cast<std::size_t>(tile - grid_.shown().tiles.data()),
                   {(position.x() - place.x()) / place.width(), (position.y() - place.y()) / place.height()}};
        stillness_.start();
    } else if (state().hasSpotlight) {
        return; // It stays where it was, rather than flash as the mouse crosses a gap.
    }
    stage_.change([&](StageState& state) { state.pointer = pointer; });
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
    if (state().holdsProbe)
        return;
    const QPointF at = frame.toPicture(position);
    const auto [width, height] = tile->geometry.size;
    stage_.change([&, pixel = Point{std::min(static_cast<int>(at.x()), width - 1),
                                    std::min(static_cast<int>(at.y()), height - 1)}](StageState& state) {
        state.probedView = tile->view;
        state.probe = pixel;
    });
}

Size Inspector::probedSize() const
{
    return grid_.shown().result->geometryOf(state().probedView).size;
}

void Inspector::setViewport(Viewport viewport)
{
    stage_.change([viewport](StageState& state) { state.viewport = viewport; });
}

// Zooms about the probe if it is in sight, which also brings it to the middle.
void Inspector::zoomBy(double factor)
{
    if (!grid_.shown().result)
        return;
    const Size size = probedSize();
    const Crop crop = viewport().of(size);
    QPointF about(0.5, 0.5);
    if (const std::optional<Point> probe = state().probe)
        about = {(probe->x + 0.5 - crop.x) / crop.width, (probe->y + 0.5 - crop.y) / crop.height};
    if (!QRectF(0, 0, 1, 1).contains(about))
        about = {0.5, 0.5};
    setViewport(
        viewport().zoomed(factor, about.x(), about.y(), size).panned(about.x() - 0.5, about.y() - 0.5));
}

void Inspector::setProbe(std::optional<Point> probe)
{
    stage_.change([probe](StageState& state) { state.probe = probe; });
}

void Inspector::nudgeProbe(int right, int down)
{
    stage_.change([](StageState& state) { state.showsArithmetic = state.holdsProbe = true; });
    refresh();
    const std::optional<Point> probe = state().probe;
    if (!probe || !grid_.shown().result)
        return;
    const Size size = probedSize();
    const Point at{std::clamp(probe->x + right, 0, size.width - 1),
                   std::clamp(probe->y + down, 0, size.height - 1)};

    setProbe(at);
    const Crop crop = viewport().of(size);
    const auto beyond = [](int pixel, double start, double length) {
        return (pixel - std::clamp<double>(pixel, start, std::max(start, start + length - 1))) / length;
    };
    setViewport(viewport().panned(beyond(at.x, crop.x, crop.width), beyond(at.y, crop.y, crop.height)));
}

void Inspector::setWipe(double share)
{
    inspection_.change([share](Inspection::State& state) { state.wipe = std::clamp(share, 0.0, 1.0); });
}

} // namespace kernelcam
