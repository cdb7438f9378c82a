#pragma once

#include "pipeline/statistics.h"
#include "settings/saved_state.h"

#include <QPixmap>

namespace kernelcam {

struct OverlayStyle {
    OverlayDetail detail = OverlayDetail::Brief;
    bool isLarge = false;
    QString state{}; // Such as "frozen"; it stands in place of the rate.
};

// The card over the first picture: the engine's time with its graph, the rate and the drops.
class TimingOverlay {
public:
    // `unit` is the height of its small text. Returns whether it looks any different.
    bool update(const StatisticsSnapshot& statistics, const OverlayStyle& style, int unit, double pixelRatio);

    const QPixmap& card() const { return card_; }

    // A row of a table has a tab before each number, and a heading or the current row a mark before its name.
    const QStringList& lines() const { return lines_; }

private:
    void draw(bool onGpu, double pixelRatio);
    int drawDetails(QPainter& painter, QRect room, QColor colour) const;

    QStringList lines_;
    std::vector<double> times_;
    int unit_ = 0;
    QPixmap card_;
};

} // namespace kernelcam
