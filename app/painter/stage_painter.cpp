#include "painter/stage_painter.h"
#include "painter/code_listing.h"
#include "painter/look.h"
#include "painter/row_marks.h"
#include <QPainter>
#include <QPainterPath>

namespace kernelcam {

QImage asQImage(const ImageView& bgra)
{
    return {bgra.planes[0].data, bgra.layout.width, bgra.layout.height, bgra.planes[0].pitch,
            QImage::Format_RGB32};
}

void StagePainter::prepare(const Presentation& shown, const StageState& state, const StageLayout& layout)
{
    if (state.code != state_.code || state.codeViewport != state_.codeViewport ||
        layout.code != layout_.code || layout.unit != layout_.unit)
        listing_ = layout.code.isEmpty() ? QImage() : drawListing(state.code, state.codeViewport, layout);
    state_ = state;
    layout_ = layout;
    overlay_.update(state, layout);
    if (shown.result)
        arithmetic_.explain(*shown.result, state, layout);
}

Image StagePainter::draw(const Result& result, Size size, const ImagePool& pool)
{
    const StageLayout layout(*result.stage, {size.width, size.height});
    const Presentation shown = layout.screen().present(SharedResult(SharedResult(), &result), nullptr, pool);
    prepare(shown, *result.stage, layout);
    Image image = pool.acquire({size.width, size.height, PixelFormat::Bgra});
    QImage canvas = asQImage(image);
    QPainter painter(&canvas);
    paint(painter, shown, layout.whole);
    return image;
}

// If it lies over the tiles, it moves to the top rather than cover the probed pixel.
QRect StagePainter::arithmeticPlace(const Presentation& shown) const
{
    QRect place = layout_.arithmetic;
    const auto tile = std::ranges::find(shown.tiles, state_.probedView, &Presentation::Tile::view);
    if (!state_.docksArithmetic && state_.probe && tile != shown.tiles.end() &&
        layout_.frameOf(*tile).toScreen(state_.probe->x, state_.probe->y + 1).y() >
            place.top() - layout_.unit)
        place.moveTop(layout_.pictures.top());
    return place;
}

void StagePainter::paint(QPainter& painter, const Presentation& shown, const QRegion& dirty)
{
    if (state_.blank != Blank::No) {
        painter.fillRect(layout_.whole, state_.blank == Blank::Black ? Qt::black : Qt::white);
        return;
    }
    QRegion background = dirty;
    for (const Presentation::Tile& tile : shown.tiles)
        background -= layout_.frameOf(tile).place.toAlignedRect().adjusted(2, 2, -2, -2);
    for (const QRect& gap : background)
        painter.fillRect(gap, colours::stage);

    for (const Presentation::Tile& tile : shown.tiles)
        paintTile(painter, shown, tile, dirty);
    if (state_.pointer && state_.pointer->tile < shown.tiles.size()) {
        const QRectF place = layout_.frameOf(shown.tiles[state_.pointer->tile]).place;
        paintPointer(painter, place.topLeft() + QPointF(state_.pointer->at.x * place.width(),
                                                        state_.pointer->at.y * place.height()));
    }
    if (!state_.isDimmed && dirty.intersects(layout_.overlay | layout_.timings))
        overlay_.draw(painter);
    if (dirty.intersects(layout_.code))
        painter.drawImage(layout_.code.topLeft(), listing_);
    if (state_.showsArithmetic && state_.probe)
        arithmetic_.draw(painter, arithmeticPlace(shown));
    if (dirty.intersects(layout_.caption))
        paintCaption(painter);
    if (dirty.intersects(layout_.text))
        paintText(painter);
}

void StagePainter::paintText(QPainter& painter) const
{
    const int unit = layout_.unit;
    QRect room = layout_.text.adjusted(unit, unit / 2, -unit, -unit / 2);
    if (state_.verdict != Verdict::None) {
        const bool hasPassed = state_.verdict == Verdict::Passed;
        painter.setFont(fontOfHeight(unit * 5 / 4, true));
        painter.setPen(hasPassed ? colours::accent : colours::caution);
        painter.drawText(room, Qt::AlignBottom,
                         hasPassed ? "✓ Right. Press Page Down to go on." : "○ Not right yet");
        room.setBottom(room.bottom() - 2 * unit);
    }
    const QString text = qt(state_.text);
    for (int pixels = unit * 5 / 4; pixels >= 8; --pixels) {
        painter.setFont(fontOfHeight(pixels));
        if (painter.boundingRect(room, Qt::TextWordWrap, text).height() <= room.height())
            break;
    }
    painter.setPen(colours::text);
    painter.drawText(room, Qt::TextWordWrap, text);
}

void StagePainter::paintTile(QPainter& painter, const Presentation& shown, const Presentation::Tile& tile,
                             const QRegion& dirty)
{
    const TileFrame frame = layout_.frameOf(tile);
    const QRectF header(frame.place.left(), frame.place.top() - 2 * layout_.unit, frame.place.width(),
                        2 * layout_.unit);
    if (!dirty.intersects((frame.place | header).toAlignedRect()))
        return;
    const QImage pixels = asQImage(tile.pixels);
    if (tile.pixels.layout.size() == tile.place.size) {
        // In the screen's own pixels this is a plain copy, even at a scale such as 125%.
        painter.save();
        painter.scale(1 / layout_.ratio, 1 / layout_.ratio);
        painter.drawImage(layout_.cornerInDevicePixels(tile), pixels);
        painter.restore();
    } else {
        painter.drawImage(frame.place, pixels);
    }
    if (dirty.intersects(header.toAlignedRect().adjusted(0, 0, 0, -2))) {
        painter.setFont(frame.titleFont());
        painter.setPen(colours::muted);
        painter.drawText(header, Qt::AlignVCenter,
                         frame.titleOf(*shown.result, tile.view) + (titlesAreButtons ? " ▾" : ""));
    }
    if (state_.isDimmed) {
        painter.fillRect(frame.place, QColor(0, 0, 0, 170));
        return;
    }
    marks_.draw(painter, frame, *shown.result, tile.view,
                state_.probe
                    ? shown.result->geometryOf(state_.probedView).pixelIn(tile.geometry, *state_.probe)
                    : std::nullopt);
    if (shown.result->chain.view(tile.view).isMontage())
        return; // What follows marks places in the frame.
    painter.save();
    painter.setClipRect(frame.place);
    painter.setRenderHint(QPainter::Antialiasing);
    arithmetic_.drawFootprints(painter, frame, tile.view);
    drawRowMarks(painter, frame, *shown.result, tile.view, state_.chosenRow);
    drawOverTile(painter, frame, tile.view);
    painter.restore();
}

void StagePainter::paintCaption(QPainter& painter) const
{
    const QRect room = layout_.caption.adjusted(2 * layout_.unit, 0, -2 * layout_.unit, -layout_.unit / 3);
    constexpr int flags = static_cast<int>(Qt::AlignCenter) | Qt::TextWordWrap;
    const QString text = qt(state_.caption);
    for (int pixels = layout_.unit * 8 / 5; pixels >= 8; --pixels) {
        painter.setFont(fontOfHeight(pixels));
        if (painter.boundingRect(room, flags, text).height() <= room.height())
            break;
    }
    painter.setPen(colours::text);
    painter.drawText(room, flags, text);
}

void StagePainter::paintPointer(QPainter& painter, QPointF at) const
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    if (state_.hasSpotlight) {
        QPainterPath outside;
        outside.addRect(layout_.whole.adjusted(-layout_.whole.width(), -layout_.whole.height(),
                                               layout_.whole.width(), layout_.whole.height()));
        outside.addEllipse(at, layout_.whole.height() / 8.0, layout_.whole.height() / 8.0);
        painter.setClipRect(layout_.pictures);
        painter.fillPath(outside,
                         QColor(colours::stage.red(), colours::stage.green(), colours::stage.blue(), 170));
    } else if (drawsPointer) {
        painter.translate(at);
        painter.scale(layout_.unit / 11.0, layout_.unit / 11.0);
        painter.setPen(QPen(Qt::black, 1));
        painter.setBrush(Qt::white);
        painter.drawPolygon(
            QPolygonF({{0, 0}, {0, 16}, {4, 12.5}, {6.5, 18.5}, {9, 17.5}, {6.5, 11.5}, {11.5, 11.5}}));
    }
    painter.restore();
}

} // namespace kernelcam
