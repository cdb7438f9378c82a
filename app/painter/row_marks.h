#pragma once

#include "display/stage_state.h"
#include "painter/tile_marks.h"

namespace kernelcam {

// Draws the rows of a table that has boxes. It labels each row on its step's own tile, and marks the chosen
// row on every tile.
void drawRowMarks(QPainter& painter, const TileFrame& frame, const Result& result, const std::string& view,
                  const std::optional<ChosenRow>& chosen);

} // namespace kernelcam
