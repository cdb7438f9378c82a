#pragma once

#include "pipeline/capture.h"
#include "pipeline/statistics.h"

#include <QWidget>

class QLabel;

namespace kernelcam {

// The device and the latency, and where the probe is; and, when the rate stays below the mode's, why.
class StatusBar final : public QWidget {
public:
    StatusBar();

    void refresh(const SourceStatus& source, const StatisticsSnapshot& statistics);

    void showProbe(std::optional<Point> probe);

private:
    QLabel* facts_;
    QLabel* slowness_;
    QLabel* probe_;
    TimePoint lastAtFullRate_;
};

} // namespace kernelcam
