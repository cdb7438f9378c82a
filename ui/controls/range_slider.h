#pragma once

#include "params/param.h"

#include <QWidget>
#include <functional>

namespace kernelcam {

// This slider has two handles, for a parameter that is a range. A hue's slider shows the colours, and its
// handles may pass each other, so that the range wraps round.
class RangeSlider final : public QWidget {
public:
    RangeSlider(const Param& param, std::function<void(Interval)> onEdit, std::function<void(bool)> onDrag);

    // Does not call `onEdit`.
    void showRange(Interval range);
    double placeOf(double value) const; // The place is in the widget's own pixels.

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    bool wraps() const { return param_.scale == NumberScale::Hue; }
    double valueAt(double x) const;
    void moveHandle(double value);

    const Param& param_;
    std::function<void(Interval)> onEdit_;
    std::function<void(bool)> onDrag_;
    Interval range_;
    double Interval::* handle_ = &Interval::low; // This handle was touched last, and the keys move it.
};

} // namespace kernelcam
