#pragma once

#include "display/presenter.h"
#include "display/stage_state.h"
#include "painter/tile_marks.h"

namespace kernelcam {

// Says where each part of a stage goes, in logical pixels. A part that is not shown has an empty place.
struct StageLayout {
    StageLayout() = default;
    StageLayout(const StageState& state, QSize size, double pixelRatio = 1);

    bool operator==(const StageLayout&) const = default;

    ScreenLayout screen() const; // Returns the layout of the tiles within `pictures`.
    QPoint cornerInDevicePixels(const Presentation::Tile& tile) const;
    TileFrame frameOf(const Presentation::Tile& tile) const;

    QRect whole;
    double ratio = 1;
    // This is the height of small text. It grows with the stage, so that it can be read from the back of
    // a room.
    int unit = 12;
    Viewport viewport;
    QRect overlay;
    QRect timings; // The overlay's tables go here.
    QRect code;
    QRect pictures;
    QRect arithmetic;
    QRect caption;
    QRect text{};
};

} // namespace kernelcam
