#include "painter/stage_layout.h"

namespace kernelcam {

namespace {

constexpr int stageMargin = 10;

// Takes a strip off one side of `room`.
QRect cutOff(QRect& room, Qt::Edge edge, int length)
{
    QRect strip = room;
    if (edge == Qt::TopEdge) {
        strip.setHeight(length);
        room.setTop(strip.bottom() + 1);
    } else if (edge == Qt::BottomEdge) {
        strip.setTop(room.bottom() + 1 - length);
        room.setBottom(strip.top() - 1);
    } else if (edge == Qt::LeftEdge) {
        strip.setWidth(length);
        room.setLeft(strip.right() + 1);
    } else {
        strip.setLeft(room.right() + 1 - length);
        room.setRight(strip.left() - 1);
    }
    return strip;
}

} // namespace

StageLayout::StageLayout(const StageState& state, QSize size, double pixelRatio)
    : whole({}, size), ratio(pixelRatio),
      unit(qRound(std::max(std::min(size.width() / 90, size.height() / 50), 12) * state.textScale)),
      viewport(state.viewport)
{
    QRect room = whole;
    if (!state.caption.empty())
        caption = cutOff(room, Qt::BottomEdge, std::min(9 * unit / 2, size.height() / 5));
    if (state.showsArithmetic) {
        QRect undocked = room;
        arithmetic = cutOff(state.docksArithmetic ? room : undocked, Qt::BottomEdge,
                            std::min(12 * unit, size.height() / 3));
    }
    if (!state.code.empty())
        code = cutOff(room, Qt::LeftEdge, size.width() * 11 / 20);
    if (!state.text.empty() || state.verdict != Verdict::None)
        text = cutOff(room, Qt::TopEdge, std::min(13 * unit, room.height() / 3));
    if (state.overlay != OverlayDetail::Hidden)
        overlay = cutOff(room, Qt::TopEdge, 3 * unit).adjusted(stageMargin, 0, -stageMargin, 0);
    if (state.overlay == OverlayDetail::Full)
        timings = cutOff(room, Qt::RightEdge, std::min(22 * unit, room.width() / 2))
                      .adjusted(0, unit / 2, -stageMargin, -stageMargin);
    if (!state.docksArithmetic && state.showsArithmetic)
        arithmetic.setRight(room.right());
    pictures = room.adjusted(stageMargin, overlay.isEmpty() ? stageMargin : 0, -stageMargin, -stageMargin);
}

ScreenLayout StageLayout::screen() const
{
    const auto pixels = [this](int length) { return std::clamp(qRound(length * ratio), 1, maxFrameSide); };
    return {{pixels(pictures.width()), pixels(pictures.height())},
            {pixels(stageMargin), pixels(2 * unit)},
            viewport};
}

QPoint StageLayout::cornerInDevicePixels(const Presentation::Tile& tile) const
{
    return pictures.topLeft() * ratio + QPoint(tile.place.x, tile.place.y);
}

TileFrame StageLayout::frameOf(const Presentation::Tile& tile) const
{
    return {{QPointF(cornerInDevicePixels(tile)) / ratio,
             QSizeF(tile.place.size.width, tile.place.size.height) / ratio},
            tile.crop,
            unit,
            tile.geometry};
}

} // namespace kernelcam
