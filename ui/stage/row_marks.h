#pragma once

#include "stage/tile_marks.h"

namespace kernelcam {

// A row of a table that the user has chosen. It is known by its id, so it stays chosen as its blob moves.
struct ChosenRow {
    std::string step;
    double id;

    bool operator==(const ChosenRow&) const = default;
};

// For a table whose rows have boxes: labels each on its step's own tile, and marks the chosen one on any
// tile.
void drawRowMarks(QPainter& painter, const TileFrame& frame, const Result& result, const std::string& view,
                  const std::optional<ChosenRow>& chosen);

} // namespace kernelcam
