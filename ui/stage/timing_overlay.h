#pragma once

#include "pipeline/statistics.h"

#include <QPixmap>

namespace kernelcam {

// The card over the first picture: the engine's time with its graph, the rate and the drops.
class TimingOverlay {
public:
    // `unit` is the height of its small text. Returns whether it looks any different.
    bool update(const StatisticsSnapshot& statistics, int unit, double pixelRatio);

    const QPixmap& card() const { return card_; }
    const QStringList& lines() const { return lines_; }

private:
    void draw(bool onGpu, double pixelRatio);

    QStringList lines_;
    std::vector<double> times_;
    int unit_ = 0;
    QPixmap card_;
};

} // namespace kernelcam
