#include "stage/timing_overlay.h"

#include "look/widgets.h"

#include <QPainter>

namespace kernelcam {
namespace {

// Of the last few frames, so that the digits hold still enough to read.
double recentMedian(const std::vector<double>& times)
{
    std::vector<double> recent(times.end() - std::min<std::ptrdiff_t>(std::ssize(times), 15), times.end());
    std::ranges::sort(recent);
    return recent[recent.size() / 2];
}

QStringList linesFor(const StatisticsSnapshot& statistics)
{
    const EngineStatus& engine = *statistics.engine;
    const double ms = recentMedian(statistics.recentEngineMs);
    QStringList lines{
        QString("%1 %2 ms").arg(engine.onGpu ? "GPU" : "CPU").arg(ms, 0, 'f', engine.onGpu && ms < 1 ? 3 : 2),
        QString("%1 · %2 fps · %3 dropped")
            .arg(engine.onGpu ? "cuda " + qt(engine.memoryName()) : "cpu")
            .arg(statistics[Stage::Display].fps, 0, 'f', 1)
            .arg(statistics.totalDropped()),
    };
    if (engine.gpuStarting)
        lines << "The GPU is starting";
    else if (!engine.fallbackReason.empty())
        lines << qt(engine.fallbackReason).section(". ", 0, 0); // The status bar's tip has the remedy.
    return lines;
}

void drawGraph(QPainter& painter, const QRectF& box, const std::vector<double>& times, QColor colour)
{
    const double ceiling = std::max(std::ranges::max(times), 2 * recentMedian(times)) + 1e-9;
    const double step = box.width() / (Statistics::recentCount - 1);
    QPolygonF curve;
    for (std::size_t i = 0; i < times.size(); ++i) {
        curve << QPointF(box.right() - step * static_cast<double>(times.size() - 1 - i),
                         box.bottom() - box.height() * times[i] / ceiling);
    }
    painter.setPen(QPen(colour, 1));
    painter.drawPolyline(curve);
    curve << box.bottomRight() << QPointF(curve.front().x(), box.bottom());
    colour.setAlpha(50);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawPolygon(curve);
}

} // namespace

bool TimingOverlay::update(const StatisticsSnapshot& statistics, int unit, double pixelRatio)
{
    if (!statistics.engine)
        return false;
    const QStringList lines = linesFor(statistics);
    if (lines == lines_ && statistics.recentEngineMs == times_ && unit == unit_ &&
        card_.devicePixelRatio() == pixelRatio)
        return false;
    lines_ = lines;
    times_ = statistics.recentEngineMs;
    unit_ = unit;
    draw(statistics.engine->onGpu, pixelRatio);
    return true;
}

void TimingOverlay::draw(bool onGpu, double pixelRatio)
{
    QFont small;
    small.setPixelSize(unit_);
    QFont large;
    large.setPixelSize(unit_ * 8 / 5);
    large.setBold(true);

    const int margin = unit_ * 3 / 4;
    const int width = std::max(21 * unit_, QFontMetrics(small).horizontalAdvance(lines_[1]) + unit_);
    const QRect headline(margin, margin / 2, width, 2 * unit_);
    const QString details = lines_.mid(1).join('\n');
    const QRect detailBox = QFontMetrics(small).boundingRect(QRect(margin, headline.bottom() + 3, width, 0),
                                                             Qt::TextWordWrap, details);
    const QSize size(width + 2 * margin, detailBox.bottom() + margin);

    card_ = QPixmap(size * pixelRatio);
    card_.setDevicePixelRatio(pixelRatio);
    card_.fill(Qt::transparent);
    QPainter painter(&card_);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(10, 12, 16, 235));
    painter.drawRoundedRect(QRect({}, size), 8, 8);

    const QColor colour = onGpu ? colours::accent : colours::caution;
    painter.setPen(colour);
    painter.setFont(large);
    painter.drawText(headline, Qt::AlignVCenter, lines_[0]);
    painter.setPen(colours::text);
    painter.setFont(small);
    painter.drawText(detailBox.adjusted(0, 0, width - detailBox.width(), 0), Qt::TextWordWrap, details);
    drawGraph(painter, headline.adjusted(width - 7 * unit_, unit_ / 4, 0, -unit_ / 4), times_, colour);
}

} // namespace kernelcam
