#pragma once

#include "painter/stage_layout.h"
#include <QImage>

namespace kernelcam {

// Draws the band above the tiles, with the engine's time, its graph, the rate and the drops. It also draws
// the tables beside the tiles.
class TimingOverlay {
public:
    void update(const StageState& state, const StageLayout& layout);
    void draw(QPainter& painter) const;

    // In a table's rows, a tab comes before each number. A heading, and the current row, have a mark before
    // their names.
    QStringList lines() const { return summary_ + tables_; }

private:
    void drawBand(QPainter& painter, const StatisticsSnapshot& statistics) const;
    void drawTables(QPainter& painter, const StatisticsSnapshot& statistics) const;

    std::shared_ptr<const StatisticsSnapshot> statistics_;
    std::string playState_;
    StageLayout layout_;
    QStringList summary_;
    QStringList tables_;
    QImage band_; // These change less often than the pictures do, so they are kept.
    QImage column_;
};

} // namespace kernelcam
