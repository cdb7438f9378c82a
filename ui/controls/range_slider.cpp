#include "controls/range_slider.h"

#include "look/theme.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace kernelcam {
namespace {

constexpr double handleRadius = 7;

// A logarithmic scale has no place for 0.
double leastOf(const Param& param)
{
    return param.min > 0 ? param.min : 1;
}

} // namespace

RangeSlider::RangeSlider(const Param& param, std::function<void(Interval)> onEdit,
                         std::function<void(bool)> onDrag)
    : param_(param), onEdit_(std::move(onEdit)), onDrag_(std::move(onDrag)), range_{param.min, param.max}
{
    setFixedHeight(18);
    setFocusPolicy(Qt::StrongFocus);
}

void RangeSlider::showRange(Interval range)
{
    range_ = range;
    update();
}

double RangeSlider::placeOf(double value) const
{
    const double share =
        param_.scale == NumberScale::Logarithmic
            ? std::log(std::max(value / leastOf(param_), 1.0)) / std::log(param_.max / leastOf(param_))
            : (value - param_.min) / (param_.max - param_.min);
    return handleRadius + share * (width() - 2 * handleRadius);
}

double RangeSlider::valueAt(double x) const
{
    const double share = (x - handleRadius) / (width() - 2 * handleRadius);
    return param_.scale == NumberScale::Logarithmic
               ? leastOf(param_) * std::pow(param_.max / leastOf(param_), share)
               : std::lerp(param_.min, param_.max, share);
}

void RangeSlider::moveHandle(double value)
{
    const double scale = std::pow(10, param_.decimals);
    value = std::clamp(std::round(value * scale) / scale, param_.min, param_.max);
    if (std::exchange(range_.*handle_, value) == value)
        return;
    // A handle that passes the other swaps roles with it, so two that lie together can always be separated.
    if (!wraps() && range_.low > range_.high) {
        std::swap(range_.low, range_.high);
        handle_ = handle_ == &Interval::low ? &Interval::high : &Interval::low;
    }
    update();
    onEdit_(range_);
}

void RangeSlider::mousePressEvent(QMouseEvent* event)
{
    const auto distanceTo = [&](double value) { return std::abs(placeOf(value) - event->position().x()); };
    handle_ = distanceTo(range_.low) < distanceTo(range_.high) ? &Interval::low : &Interval::high;
    onDrag_(true);
    if (distanceTo(range_.*handle_) > handleRadius)
        mouseMoveEvent(event);
    update();
}

void RangeSlider::mouseMoveEvent(QMouseEvent* event)
{
    moveHandle(valueAt(event->position().x()));
}

void RangeSlider::mouseReleaseEvent(QMouseEvent* /*event*/)
{
    onDrag_(false);
}

void RangeSlider::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down) {
        handle_ = event->key() == Qt::Key_Up ? &Interval::high : &Interval::low;
        update();
    } else if (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right) {
        const double direction = event->key() == Qt::Key_Left ? -1 : 1;
        const double value = range_.*handle_;
        const double step = std::max(std::pow(10, -param_.decimals),
                                     param_.scale == NumberScale::Logarithmic ? value / 20 : 0);
        const double next = value + direction * step;
        moveHandle(wraps() ? std::fmod(next + param_.max + 1, param_.max + 1) : next);
    } else {
        QWidget::keyPressEvent(event);
    }
}

void RangeSlider::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    const double middle = height() / 2.0;
    const auto drawTrack = [&](double from, double to, double thickness) {
        painter.drawRoundedRect(
            QRectF(placeOf(from), middle - thickness / 2, placeOf(to) - placeOf(from), thickness), 2, 2);
    };

    QLinearGradient hues(placeOf(param_.min), 0, placeOf(param_.max), 0);
    for (int sixth = 0; sixth <= 6; ++sixth)
        hues.setColorAt(sixth / 6.0, QColor::fromHsv(sixth * 60 % 360, 235, 245));
    painter.setBrush(wraps() ? QBrush(hues) : QBrush(colours::line));
    painter.setOpacity(wraps() ? 0.55 : 1);
    drawTrack(param_.min, param_.max, 4);

    painter.setOpacity(1);
    painter.setBrush(wraps() ? QBrush(hues) : QBrush(colours::accent));
    const bool isSplit = range_.low > range_.high;
    drawTrack(range_.low, isSplit ? param_.max : range_.high, wraps() ? 12 : 4);
    if (isSplit)
        drawTrack(param_.min, range_.high, 12);

    painter.setPen(QPen(colours::chrome, 1));
    for (const auto end : {&Interval::low, &Interval::high}) {
        painter.setBrush(hasFocus() && end == handle_ ? colours::accent : colours::text);
        const double half = wraps() ? 3.5 : handleRadius;
        painter.drawRoundedRect(
            QRectF(placeOf(range_.*end) - half, middle - handleRadius - 1, 2 * half, 2 * handleRadius + 2)
                .adjusted(0, wraps() ? 0 : 1, 0, wraps() ? 0 : -1),
            half, half);
    }
}

} // namespace kernelcam
