#pragma once

#include "display/probing.h"

#include <QWidget>

namespace kernelcam {

// The probed pixel's arithmetic, step by step, below the pictures.
class ProbeStrip final : public QWidget {
public:
    ProbeStrip();

    // If they do not all fit, only the steps behind the view `pointedAt` are shown, and the first of those in
    // brief.
    void explain(const Result& result, Point at, const std::string& pointedAt, bool isHeld);

    const std::vector<TitledExplanation>& steps() const { return steps_; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    int largestTextThatFits() const;

    std::vector<TitledExplanation> steps_;
    QString heading_;
};

} // namespace kernelcam
