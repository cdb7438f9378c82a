#pragma once

#include "painter/stage_layout.h"
#include <QImage>

namespace kernelcam {

// The band above the tiles, with the engine's time, its graph, the rate and the drops; and the tables beside
// them.
class TimingOverlay {
public:
    void update(const StageState& state, const StageLayout& layout);
    void draw(QPainter& painter) const;

    // A row of a table has a tab before each number, and a heading or the current row a mark before its name.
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
