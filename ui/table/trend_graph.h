#pragma once

#include <QWidget>
#include <deque>

namespace kernelcam {

// Draws a small graph of one number over the last minute of the source's time.
class TrendGraph final : public QWidget {
public:
    TrendGraph();

    // A time that is no later than others replaces them, as after a seek or on a frozen frame.
    void add(double time, double value);
    void clear() { points_.clear(); }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::deque<QPointF> points_;
};

} // namespace kernelcam
