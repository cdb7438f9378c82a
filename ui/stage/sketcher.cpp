#include "stage/sketcher.h"

#include "chain/dependencies.h"
#include "look/widgets.h"
#include "studio/picking.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace kernelcam {
namespace {

constexpr double grabDistance = 9;

Polygon boxBetween(Corner one, Corner other)
{
    const auto [left, right] = std::minmax(one.x, other.x);
    const auto [top, bottom] = std::minmax(one.y, other.y);
    return {{left, top}, {right, top}, {right, bottom}, {left, bottom}};
}

// This is finer than a pixel of the largest picture, and still short enough to read in a preset.
Corner shortened(Corner corner)
{
    return {std::round(corner.x * 1e4) / 1e4, std::round(corner.y * 1e4) / 1e4};
}

Corner cornerAt(const TileFrame& frame, const Geometry& view, QPointF position)
{
    const auto [x, y] = frame.toView(view, position);
    return shortened({std::clamp(x, 0.0, 1.0), std::clamp(y, 0.0, 1.0)});
}

// People click four corners in any order. The top left one is taken to be the first after due left, going
// clockwise.
Polygon clockwiseFromTopLeft(Polygon corners)
{
    Corner middle{0, 0};
    for (const Corner corner : corners)
        middle = {middle.x + corner.x / 4, middle.y + corner.y / 4};
    std::ranges::sort(corners, {},
                      [&](Corner corner) { return std::atan2(corner.y - middle.y, corner.x - middle.x); });
    return corners;
}

bool hasCorners(const Param& param)
{
    return param.type == ParamType::Polygons || param.type == ParamType::Quadrilateral;
}

// The picture is already cropped, so the box is a part of the crop that there is.
Rectangle partOf(const Rectangle& crop, const Polygon& box)
{
    const auto within = [&](Corner corner) {
        return shortened(
            {std::lerp(crop.first.x, crop.last.x, corner.x), std::lerp(crop.first.y, crop.last.y, corner.y)});
    };
    return {within(box[0]), within(box[2])};
}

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
        const bool isOnOwn = view == control.step->mainView() && control.param->type == ParamType::Polygons;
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
    return (followsFinish && event->type() == QEvent::MouseButtonDblClick) || press(mouse->position());
}

bool Sketcher::press(QPointF position)
{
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
    if (corners_.empty() && grabCorner(stroke, tile->view))
        editor_.setDragging(true);
    else
        stroke.pickingStep = stepThatPicksFrom(tile->view);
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
        const std::vector<Polygon> polygons = parsePolygons(control->step->settings.text(*control->param));
        for (std::size_t polygon = 0; polygon < polygons.size(); ++polygon) {
            for (std::size_t corner = 0; corner < polygons[polygon].size(); ++corner) {
                if (QLineF(stroke.frame.toScreen(inputOf(control->key), polygons[polygon][corner]),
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
        notices_.attempt([&, stroke = *stroke_] {
            std::vector<Polygon> polygons = parsePolygons(editor_.chain().text(stroke.movedKey));
            if (stroke.movedPolygon < polygons.size() &&
                stroke.movedCorner < polygons[stroke.movedPolygon].size())
                polygons[stroke.movedPolygon][stroke.movedCorner] = pointer_;
            // A warp's corner stays at its last good place while the mouse is where it cannot go.
            if (editor_.chain().control(stroke.movedKey).param->type == ParamType::Polygons ||
                isConvexClockwise(polygons.front()))
                editor_.set(stroke.movedKey, formatPolygons(polygons));
        });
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
        finishShape(boxBetween(cornerAt(stroke->frame, stroke->input, stroke->start), pointer_));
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

// A click on the first corner closes the polygon, and so does a second click on the last.
void Sketcher::addCorner(const Stroke& stroke)
{
    const Control* shape = drawnShape();
    if (shape == nullptr || !hasCorners(*shape->param))
        return;
    const auto isAt = [&](Corner corner) {
        return QLineF(stroke.frame.toScreen(stroke.input, corner),
                      stroke.frame.toScreen(stroke.input, pointer_))
                   .length() < grabDistance;
    };
    const bool isNew = corners_.empty() || (!isAt(corners_.front()) && !isAt(corners_.back()));
    if (isNew)
        corners_.push_back(pointer_);
    if (shape->param->type == ParamType::Quadrilateral ? corners_.size() == 4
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
    } else {
        std::vector<Polygon> polygons = parsePolygons(old);
        polygons.push_back(std::move(corners));
        editor_.set(key, formatPolygons(polygons));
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
        for (const Polygon& polygon : parsePolygons(control->step->settings.text(*control->param)))
            outline(inputOf(control->key), polygon, colours::caution, true);
    }
    if (!corners_.empty()) {
        Polygon sofar = corners_;
        sofar.push_back(pointer_);
        outline(inputOf(target_), sofar, colours::accent, true);
    } else if (stroke_ && isDragging_ && stroke_->movedKey.empty()) {
        outline(stroke_->input,
                boxBetween(cornerAt(stroke_->frame, stroke_->input, stroke_->start), pointer_),
                colours::accent, false);
    }
    if (!target_.empty() && view == grid_.shown().tiles.front().view)
        drawHint(painter, frame);
}

void Sketcher::drawHint(QPainter& painter, const TileFrame& frame) const
{
    const Control* shape = drawnShape();
    const QString hint = shape == nullptr ? "Click a colour, or drag over it. Shift adds."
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
