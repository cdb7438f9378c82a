#include "table/plot.h"
#include "look/widgets.h"

#include <QMouseEvent>
#include <QPainter>

namespace kernelcam {

Plot::Plot()
{
    setObjectName("plot");
    setAccessibleName("Plot");
    setToolTip("Drag across a part to fit only that. Click to fit all.");
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void Plot::setSamples(std::vector<Sample> samples, bool areJoined, Curve curve)
{
    samples_ = std::move(samples);
    areJoined_ = areJoined;
    if (!samples_.empty()) {
        const auto [left, right] = std::ranges::minmax(samples_, {}, &Sample::x);
        const auto [low, high] = std::ranges::minmax(samples_, {}, &Sample::y);
        least_ = {left.x, low.y == high.y ? low.y - 1 : low.y};
        most_ = {left.x == right.x ? right.x + 1 : right.x, low.y == high.y ? high.y + 1 : high.y};
    }
    std::vector<Sample> fitted;
    std::ranges::copy_if(samples_, std::back_inserter(fitted), [this](Sample sample) {
        return !part_ || (sample.x >= part_->first && sample.x <= part_->second);
    });
    fit_ = CurveFit::of(curve, fitted);
    update();
}

QRectF Plot::area() const
{
    return QRectF(rect()).adjusted(fontMetrics().horizontalAdvance("-000.0") + 8, 6, -8,
                                   -fontMetrics().height() - 3);
}

QPointF Plot::toScreen(Sample sample) const
{
    const QRectF room = area();
    return {room.left() + room.width() * (sample.x - least_.x) / (most_.x - least_.x),
            room.bottom() - room.height() * (sample.y - least_.y) / (most_.y - least_.y)};
}

double Plot::xAt(const QMouseEvent& event) const
{
    return std::lerp(least_.x, most_.x, (event.position().x() - area().left()) / area().width());
}

void Plot::mousePressEvent(QMouseEvent* event)
{
    pressedAt_ = xAt(*event);
    part_.reset();
}

void Plot::mouseMoveEvent(QMouseEvent* event)
{
    if (const double x = xAt(*event); std::abs(x - pressedAt_) > 0.01 * (most_.x - least_.x))
        part_ = std::minmax(x, pressedAt_);
    update();
}

void Plot::mouseReleaseEvent(QMouseEvent* /*event*/)
{
    onPartChosen();
}

void Plot::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), colours::stage);
    painter.setPen(colours::muted);
    if (samples_.size() < 2) {
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap,
                         "A plot is drawn here as the picture moves.");
        return;
    }
    const QRectF room = area();
    const QRectF beside(0, room.top() - 4, room.left() - 4, room.height() + 8);
    const QRectF below(room.left(), room.bottom() + 1, room.width(), fontMetrics().height());
    painter.drawText(beside, Qt::AlignRight | Qt::AlignTop, QString::number(most_.y, 'g', 4));
    painter.drawText(beside, Qt::AlignRight | Qt::AlignBottom, QString::number(least_.y, 'g', 4));
    painter.drawText(below, Qt::AlignLeft, QString::number(least_.x, 'g', 4));
    painter.drawText(below, Qt::AlignRight, QString::number(most_.x, 'g', 4));
    const auto [from, to] = part_.value_or(std::pair(least_.x, most_.x));
    painter.setClipRect(room.adjusted(-2, -2, 2, 2));
    if (part_)
        painter.fillRect(QRectF(toScreen({from, most_.y}), toScreen({to, least_.y})), colours::line);

    QPolygonF points;
    for (const Sample sample : samples_)
        points << toScreen(sample);
    // Qt strokes a long line slowly unless it is one pixel wide.
    painter.setPen(QPen(colours::accent, areJoined_ ? 0 : 3));
    if (areJoined_)
        painter.drawPolyline(points);
    else
        painter.drawPoints(points);
    points.clear();
    for (int step = 0; fit_ && step <= width(); ++step) {
        const double x = std::lerp(from, to, 1.0 * step / width());
        points << toScreen({x, (*fit_)(x)});
    }
    painter.setPen(QPen(colours::caution, 0));
    painter.drawPolyline(points);
}

} // namespace kernelcam
