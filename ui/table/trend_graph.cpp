#include "table/trend_graph.h"

#include "look/theme.h"

#include <QPainter>

#include <cmath>

namespace kernelcam {
namespace {

constexpr double trendSeconds = 60;

} // namespace

TrendGraph::TrendGraph()
{
    setObjectName("trend");
    setAccessibleName("Graph over time");
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void TrendGraph::add(double time, double value)
{
    while (!points_.empty() && points_.back().x() >= time)
        points_.pop_back();
    points_.emplace_back(time, value);
    while (points_.front().x() < time - trendSeconds)
        points_.pop_front();
}

void TrendGraph::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), colours::stage);
    const QRectF plot = QRectF(rect()).adjusted(6, 6, -6, -6);
    painter.setPen(colours::faint);
    if (points_.size() < 2) {
        painter.drawText(plot, Qt::AlignCenter | Qt::TextWordWrap,
                         "A graph is drawn here as the picture moves.");
        return;
    }
    const double top = std::max(1.0, std::ceil(std::ranges::max(points_, {}, &QPointF::y).y()));
    const double span = std::max(10.0, points_.back().x() - points_.front().x());
    painter.drawText(plot, Qt::AlignTop | Qt::AlignLeft, QString("up to %1").arg(top, 0, 'f', 0));
    painter.drawText(plot, Qt::AlignTop | Qt::AlignRight, QString("last %1 s").arg(span, 0, 'f', 0));

    QPolygonF line;
    const double room = plot.height() - fontMetrics().height() - 2;
    for (const QPointF point : points_)
        line << QPointF(plot.right() - plot.width() * (points_.back().x() - point.x()) / span,
                        plot.bottom() - room * point.y() / top);
    painter.setPen(colours::line);
    painter.drawLine(plot.bottomLeft(), plot.bottomRight());
    // Qt strokes a long line slowly unless it is one pixel wide.
    painter.setPen(QPen(colours::accent, 0));
    painter.drawPolyline(line);
}

} // namespace kernelcam
