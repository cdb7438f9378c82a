#pragma once

#include "display/probing.h"

#include <QWidget>

namespace kernelcam {

// The probed pixel's arithmetic, stage by stage, below the pictures.
class ProbeStrip final : public QWidget {
public:
    ProbeStrip();

    // If they do not all fit, only the stages behind `pointedAt` are shown, which may be null.
    void explain(const Result& result, Point at, const View* pointedAt, bool isHeld);

    const std::vector<Explanation>& steps() const { return steps_; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    int largestTextThatFits() const;

    std::vector<Explanation> steps_;
    QString heading_;
};

} // namespace kernelcam
