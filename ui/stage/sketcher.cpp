#include "stage/sketcher.h"

#include "base/text.h"
#include "chain/dependencies.h"
#include "look/widgets.h"
#include "params/dimensions.h"
#include "stage/drawn_shapes.h"
#include "studio/picking.h"

#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>

#include <cmath>
#include <fmt/format.h>

namespace kernelcam {
namespace {

constexpr double grabDistance = 9;

} // namespace

Sketcher::Sketcher(ViewGrid& grid, ChainEditor& editor, Inspection& inspection, Player& player,
                   Notices& notices, Inspector& inspector)
    : QObject(&inspector), grid_(grid), editor_(editor), inspection_(inspection), player_(player),
      notices_(notices), inspector_(inspector)
{
    // The last filter to be installed hears events first, so this one comes before the inspector.
    grid_.installEventFilter(this);
    grid_.painter().drawOverTile = [this](QPainter& painter, const TileFrame& frame,
                                          const std::string& view) { draw(painter, frame, view); };
    connect(&inspection, &Inspection::changed, this, [this] {
        if (std::exchange(target_, inspection_.state().sketched) == inspection_.state().sketched)
            return;
        corners_.clear();
        holdStillForReference();
        grid_.setFocus();
        grid_.update();
    });
    connect(&editor, &ChainEditor::changed, this, [this] {
        if (drawnShape() == nullptr && editor_.chain().findStep(target_) == nullptr)
            escape();
    });
}

// The picture is frozen, because nobody can hold a book steady and drag a box round it at once.
void Sketcher::holdStillForReference()
{
    const Control* shape = drawnShape();
    const bool isCutting = shape != nullptr && shape->param->type == ParamType::Picture;
    if (isCutting ? !player_.status().paused : hasPaused_)
        player_.setPaused(hasPaused_ = isCutting);
}

bool Sketcher::escape()
{
    const bool wasInUse = !target_.empty();
    inspection_.change([](Inspection::State& state) { state.sketched.clear(); });
    return wasInUse;
}

const Control* Sketcher::drawnShape() const
{
    const std::vector<Control>& controls = editor_.chain().controls();
    const auto found = std::ranges::find(controls, target_, &Control::key);
    return found == controls.end() ? nullptr : &*found;
}

// Shapes are outlined on the source's tile, on that of their step's input, and on all while they are being
// drawn. A region is outlined on its own tile too, but a warp's corners would only be that tile's corners.
std::vector<const Control*> Sketcher::outlinesOn(const std::string& view) const
{
    const Chain& chain = editor_.chain();
    const Result& result = *grid_.shown().result;
    std::vector<const Control*> outlines;
    for (const Control& control : chain.controls()) {
        if (!hasCorners(*control.param) || control.step->isBypassed())
            continue;
        const bool isOnSource = view == chain.frameStep().mainView() && inputOf(control.key).origin.empty();
        const bool isOnInput = (isOnSource || view == control.step->mainInput()) &&
                               result.output.reportOf(control.step->name) != nullptr;
        const bool isOnOwn =
            view == control.step->mainView() && control.param->type != ParamType::Quadrilateral;
        if (isOnInput || isOnOwn || control.key == target_)
            outlines.push_back(&control);
    }
    return outlines;
}

// Without the button, a click picks only on a colour tile, and only while no other tool needs the mouse.
std::string Sketcher::stepThatPicksFrom(const std::string& view) const
{
    if (!target_.empty())
        return drawnShape() == nullptr ? target_ : "";
    const Result& result = *grid_.shown().result;
    if (result.chain.formatOf(view) != PixelFormat::Bgr || result.comparison ||
        inspector_.arithmeticAction()->isChecked())
        return {};
    std::string picking;
    for (const Views& views : {result.visible, Views{view}}) {
        for (const StepPass& made : passesBehind(result.chain, views))
            picking = made.step->filter->pickColours != nullptr ? made.step->name : picking;
    }
    return picking;
}

Geometry Sketcher::inputOf(const std::string& keyOrStep) const
{
    const Step* step = editor_.chain().findStep(keyOrStep.substr(0, keyOrStep.find('.')));
    return grid_.shown().result->geometryOf(step != nullptr ? step->mainInput() : "");
}

bool Sketcher::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() == QEvent::KeyPress && corners_.size() >= 3) {
        const int key = static_cast<QKeyEvent*>(event)->key();
        if (key == Qt::Key_Return || key == Qt::Key_Enter)
            finishShape(corners_);
    }
    const auto* mouse = dynamic_cast<QMouseEvent*>(event);
    if (mouse == nullptr || !grid_.shown().result)
        return false;
    if (event->type() == QEvent::MouseMove)
        return move(mouse->position());
    if (mouse->button() != Qt::LeftButton)
        return false;
    if (event->type() == QEvent::MouseButtonRelease)
        return release(*mouse);
    // The second half of a double click that has closed a polygon must not open the probe.
    const bool followsFinish = std::exchange(hasJustFinished_, false);
    return (followsFinish && event->type() == QEvent::MouseButtonDblClick) || press(*mouse);
}

bool Sketcher::press(const QMouseEvent& event)
{
    const QPointF position = event.position();
    const Presentation::Tile* tile = grid_.tileAt(position);
    if (tile == nullptr)
        return false;
    if (grid_.shown().result->chain.view(tile->view).isMontage()) {
        if (!target_.empty())
            notices_.tell({"That tile shows two pictures side by side. Use one of the other tiles.", true});
        return !target_.empty();
    }
    Stroke stroke{grid_.frameOf(*tile), position};
    isDragging_ = false;
    const bool isGrabbed = corners_.empty() && (grabCorner(stroke, tile->view) ||
                                                (target_.empty() && grabZone(stroke, tile->view)));
    if (isGrabbed && !stroke.movedCorner && event.type() == QEvent::MouseButtonDblClick) {
        askForName(stroke.movedKey, stroke.movedPolygon);
        return true;
    }
    if (isGrabbed)
        editor_.setDragging(true);
    else
        stroke.pickingStep = stepThatPicksFrom(tile->view);
    if (isGrabbed && !stroke.movedCorner && event.modifiers().testFlag(Qt::ControlModifier)) {
        std::vector<Zone> zones = shapesOf(editor_.chain().control(stroke.movedKey));
        zones.push_back({nameAfter(zones[stroke.movedPolygon].name, zones), stroke.asGrabbed});
        stroke.movedPolygon = zones.size() - 1;
        editor_.set(stroke.movedKey, formatZones(zones));
    }
    stroke.input = inputOf(!stroke.movedKey.empty()      ? stroke.movedKey
                           : !stroke.pickingStep.empty() ? stroke.pickingStep
                                                         : target_);
    pointer_ = cornerAt(stroke.frame, stroke.input, position);
    const bool isOurs = !target_.empty() || !stroke.movedKey.empty();
    if (isOurs || !stroke.pickingStep.empty())
        stroke_ = std::move(stroke);
    return isOurs; // The inspector hears of any other press too, since a drag on a zoomed picture still pans.
}

bool Sketcher::grabCorner(Stroke& stroke, const std::string& view) const
{
    for (const Control* control : outlinesOn(view)) {
        const std::vector<Zone> polygons = shapesOf(*control);
        for (std::size_t polygon = 0; polygon < polygons.size(); ++polygon) {
            for (std::size_t corner = 0; corner < polygons[polygon].corners.size(); ++corner) {
                if (QLineF(stroke.frame.toScreen(inputOf(control->key), polygons[polygon].corners[corner]),
                           stroke.start)
                        .length() < grabDistance) {
                    stroke = {stroke.frame, stroke.start, {}, "", control->key, polygon, corner};
                    return true;
                }
            }
        }
    }
    return false;
}

bool Sketcher::grabZone(Stroke& stroke, const std::string& view) const
{
    for (const Control* control : outlinesOn(view)) {
        const std::vector<Zone> zones =
            control->param->type == ParamType::Zones ? shapesOf(*control) : std::vector<Zone>();
        for (std::size_t zone = zones.size(); zone-- > 0;) {
            QPolygonF corners;
            for (const Corner corner : zones[zone].corners)
                corners << stroke.frame.toScreen(inputOf(control->key), corner);
            QPainterPath shape;
            shape.addPolygon(corners);
            if ((corners.size() == 2
                     ? QPainterPathStroker(QPen(Qt::black, 2 * grabDistance)).createStroke(shape)
                     : shape)
                    .contains(stroke.start)) {
                stroke = {stroke.frame, stroke.start, {},           "",
                          control->key, zone,         std::nullopt, zones[zone].corners};
                return true;
            }
        }
    }
    return false;
}

void Sketcher::moveShape(const Stroke& stroke)
{
    const Control& control = editor_.chain().control(stroke.movedKey);
    std::vector<Zone> shapes = shapesOf(control);
    if (stroke.movedPolygon >= shapes.size())
        return;
    Polygon& corners = shapes[stroke.movedPolygon].corners;
    const Corner start = cornerAt(stroke.frame, stroke.input, stroke.start);
    if (!stroke.movedCorner)
        corners = movedBy(stroke.asGrabbed, {pointer_.x - start.x, pointer_.y - start.y});
    else if (*stroke.movedCorner < corners.size())
        corners[*stroke.movedCorner] = pointer_;

    // A warp's corner stays at its last good place while the mouse is where it cannot go.
    if (control.param->type != ParamType::Quadrilateral || isConvexClockwise(corners))
        editor_.set(stroke.movedKey, formatShapes(shapes, *control.param));
}

void Sketcher::askForName(const std::string& key, std::size_t zone)
{
    askForText(*grid_.window(), "Name the zone",
               "Its name, or nothing to remove it:", qt(shapesOf(editor_.chain().control(key)).at(zone).name),
               [this, key, zone](const std::string& name) {
                   notices_.attempt([&] {
                       std::vector<Zone> zones = shapesOf(editor_.chain().control(key));
                       if (name.find_first_of(":;") != std::string::npos)
                           throw UsageError("A zone's name cannot have a colon or a semicolon.");
                       if (zone < zones.size())
                           zones[zone].name = trimmed(name);
                       std::erase_if(zones, [](const Zone& each) { return each.name.empty(); });
                       editor_.set(key, formatZones(zones));
                   });
               });
}

void Sketcher::askForLength(const std::string& key, const Polygon& ruler)
{
    const Size size = inputOf(key).size;
    const double pixels =
        std::hypot((ruler[1].x - ruler[0].x) * size.width, (ruler[1].y - ruler[0].y) * size.height);
    askForText(*grid_.window(), "Set the scale",
               QString("How long are those %1 pixels? A bank card is 85.6 mm.").arg(pixels, 0, 'f', 1),
               "85.6 mm", [this, key, pixels](const std::string& typed) {
                   notices_.attempt([&] {
                       if (const std::optional<RealLength> real = parseRealLength(trimmed(typed)))
                           editor_.set(key, fmt::format("{:.6g} {}", real->length / pixels, real->unit));
                   });
               });
}

bool Sketcher::move(QPointF position)
{
    if (!stroke_) {
        if (const Presentation::Tile* tile = grid_.tileAt(position); tile != nullptr && !corners_.empty()) {
            pointer_ = cornerAt(grid_.frameOf(*tile), inputOf(target_), position);
            grid_.update();
        }
        return false;
    }
    pointer_ = cornerAt(stroke_->frame, stroke_->input, position);
    isDragging_ = isDragging_ || (position - stroke_->start).manhattanLength() > 4;
    if (!stroke_->movedKey.empty()) {
        if (isDragging_ || stroke_->movedCorner)
            notices_.attempt([this, stroke = *stroke_] { moveShape(stroke); });
    } else if (isDragging_ && target_.empty() && inspector_.zoom() > 1) {
        stroke_.reset();
    }
    grid_.update();
    return false;
}

bool Sketcher::release(const QMouseEvent& event)
{
    const std::optional<Stroke> stroke = std::exchange(stroke_, std::nullopt);
    if (!stroke)
        return false;
    inspector_.abandonClick();
    if (!stroke->movedKey.empty())
        editor_.setDragging(false);
    else if (!stroke->pickingStep.empty())
        pick(*stroke, event.position(), event.modifiers().testFlag(Qt::ShiftModifier));
    else if (isDragging_ && corners_.empty())
        finishShape(dragged(*stroke));
    else
        addCorner(*stroke);
    grid_.update();
    return true;
}

void Sketcher::pick(const Stroke& stroke, QPointF end, bool adds)
{
    const Polygon box = boxBetween(cornerAt(stroke.frame, stroke.input, stroke.start),
                                   cornerAt(stroke.frame, stroke.input, end));
    const int margin = isDragging_ ? 0 : static_cast<int>(2 / stroke.frame.pixelSide());
    editor_.set(settingsFor({stroke.pickingStep, {box[0], box[2]}, margin, adds}, editor_.chain(),
                            *grid_.shown().result));
    if (!adds)
        escape();
}

Polygon Sketcher::dragged(const Stroke& stroke) const
{
    const Corner start = cornerAt(stroke.frame, stroke.input, stroke.start);
    return !target_.empty() && inspection_.state().sketchesLine ? Polygon{start, pointer_}
                                                                : boxBetween(start, pointer_);
}

// A click on the first corner closes the polygon, and so does a second click on the last.
void Sketcher::addCorner(const Stroke& stroke)
{
    const Control* shape = drawnShape();
    if (shape == nullptr || (!hasCorners(*shape->param) && !inspection_.state().sketchesLine))
        return;
    const auto isAt = [&](Corner corner) {
        return QLineF(stroke.frame.toScreen(stroke.input, corner),
                      stroke.frame.toScreen(stroke.input, pointer_))
                   .length() < grabDistance;
    };
    const bool isNew = corners_.empty() || (!isAt(corners_.front()) && !isAt(corners_.back()));
    if (isNew)
        corners_.push_back(pointer_);
    if (inspection_.state().sketchesLine                 ? corners_.size() == 2
        : shape->param->type == ParamType::Quadrilateral ? corners_.size() == 4
                                                         : !isNew && corners_.size() >= 3)
        finishShape(corners_);
}

void Sketcher::finishShape(Polygon corners)
{
    const Control* shape = drawnShape();
    if (shape == nullptr)
        return;
    const std::string key = shape->key;
    const std::string old = editor_.chain().text(key);
    if (shape->param->type == ParamType::Picture) {
        if (!notices_.attempt([&] {
                editor_.set(key,
                            cutOutReference(*shape->step, {corners[0], corners[2]}, *grid_.shown().result));
            }))
            return;
    } else if (shape->param->type == ParamType::Rectangle) {
        editor_.set(key, formatRectangle(partOf(parseRectangle(old), corners)));
        inspector_.fitAction()->trigger();
    } else if (shape->param->type == ParamType::Quadrilateral) {
        editor_.set(key, formatPolygons({clockwiseFromTopLeft(std::move(corners))}));
    } else if (shape->param->type == ParamType::PixelLength) {
        askForLength(key, corners);
    } else {
        std::vector<Zone> shapes = shapesOf(*shape);
        shapes.push_back({nameAfter(corners.size() == 2 ? "Line 0" : "Zone 0", shapes), std::move(corners)});
        editor_.set(key, formatShapes(shapes, *shape->param));
    }
    hasJustFinished_ = true;
    escape();
}

void Sketcher::draw(QPainter& painter, const TileFrame& frame, const std::string& view) const
{
    const auto outline = [&](const Geometry& input, const Polygon& polygon, QColor colour, bool hasHandles) {
        QPolygonF points;
        for (const Corner corner : polygon)
            points << frame.toScreen(input, corner);
        painter.setBrush(Qt::NoBrush);
        for (const QPen& pen : {QPen(colours::stage, 3), QPen(colour, 1.5, Qt::DashLine)}) {
            painter.setPen(pen);
            painter.drawPolygon(points);
        }
        painter.setPen(QPen(colours::stage, 1));
        painter.setBrush(colour);
        for (const QPointF point : hasHandles ? points : QPolygonF())
            painter.drawEllipse(point, 3.5, 3.5);
    };
    for (const Control* control : outlinesOn(view)) {
        // Among many zones, the outlines would hide the picture, and their own tile shows them already.
        const std::vector<Zone> shapes = shapesOf(*control);
        const Geometry input = inputOf(control->key);
        for (const Zone& shape : shapes.size() > 40 ? std::span<const Zone>() : shapes)
            outline(input, shape.corners, colours::caution, true);
    }
    if (!corners_.empty()) {
        Polygon sofar = corners_;
        sofar.push_back(pointer_);
        outline(inputOf(target_), sofar, colours::accent, true);
    } else if (stroke_ && isDragging_ && stroke_->movedKey.empty()) {
        outline(stroke_->input, dragged(*stroke_), colours::accent, false);
    }
    if (!target_.empty() && view == grid_.shown().tiles.front().view)
        drawHint(painter, frame);
}

void Sketcher::drawHint(QPainter& painter, const TileFrame& frame) const
{
    const Control* shape = drawnShape();
    const QString hint = shape == nullptr ? "Click a colour, or drag over it. Shift adds."
                         : shape->param->type == ParamType::PixelLength
                             ? "Drag along something whose length you know."
                         : inspection_.state().sketchesLine           ? "Drag a line across the way."
                         : shape->param->type == ParamType::Rectangle ? "Drag a box around the part to keep."
                         : shape->param->type == ParamType::Picture   ? "Drag a box around the thing to find."
                         : shape->param->type == ParamType::Quadrilateral ? "Click each of the four corners."
                         : corners_.size() < 3 ? "Drag a box, or click each corner."
                                               : "Click the first corner again to finish.";
    painter.setFont(fontOfHeight(frame.textUnit));
    QRectF card({}, painter.fontMetrics().size(0, hint) + QSizeF(frame.textUnit, 6));
    card.moveCenter({frame.place.center().x(), frame.place.bottom() - card.height()});
    painter.setPen(Qt::NoPen);
    painter.setBrush(colours::accent);
    painter.drawRoundedRect(card, 5, 5);
    painter.setPen(colours::stage);
    painter.drawText(card, Qt::AlignCenter, hint);
}

} // namespace kernelcam
