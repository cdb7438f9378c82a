#pragma once

#include "display/stage_state.h"
#include "painter/tile_marks.h"

namespace kernelcam {

// For a table whose rows have boxes: labels each on its step's own tile, and marks the chosen one on any
// tile.
void drawRowMarks(QPainter& painter, const TileFrame& frame, const Result& result, const std::string& view,
                  const std::optional<ChosenRow>& chosen);

} // namespace kernelcam
