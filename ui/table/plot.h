#pragma once

#include "common/curve_fit.h"

#include <QWidget>
#include <functional>

namespace kernelcam {

// Draws samples and the curve that is fitted to them. Dragging across it chooses the part that is fitted, and
// a click chooses all again.
class Plot final : public QWidget {
public:
    Plot();

    void setSamples(std::vector<Sample> samples, bool areJoined, Curve curve);
    const std::optional<CurveFit>& fit() const { return fit_; }
    void clearPart() { part_.reset(); }

    std::function<void()> onPartChosen = [] {};

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    QRectF area() const;
    QPointF toScreen(Sample sample) const;
    double xAt(const QMouseEvent& event) const;

    std::vector<Sample> samples_;
    bool areJoined_ = false;
    Sample least_{};
    Sample most_{};
    std::optional<CurveFit> fit_;
    std::optional<std::pair<double, double>> part_;
    double pressedAt_ = 0;
};

} // namespace kernelcam
