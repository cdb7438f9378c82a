#pragma once

#include "studio/studio.h"

#include <QWidget>

class QLabel;

namespace kernelcam {

// Shows the device, the latency, and where the probe is. When the rate stays below the mode's, it says why.
class StatusBar final : public QWidget {
public:
    explicit StatusBar(Studio& studio);

private:
    void refresh(const SourceStatus& source, const StatisticsSnapshot& statistics);

    QLabel* facts_;
    QLabel* slowness_;
    QLabel* probe_;
    bool wasSlow_ = false;
    TimePoint lastAtFullRate_;
};

} // namespace kernelcam
