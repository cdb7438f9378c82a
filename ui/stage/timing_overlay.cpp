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

const QString headingMark = "#";
const QString currentMark = "*";

QString timeRow(const QString& name, Percentiles ms)
{
    const auto text = [](double value) {
        return QString::number(value, 'f', value < 1 ? 3 : value < 100 ? 2 : 0);
    };
    return name + '\t' + text(ms.p50) + '\t' + text(ms.p99);
}

QStringList breakdownOf(const StatisticsSnapshot& statistics)
{
    QStringList lines{headingMark + "Passes, ms\tmedian\t99%"};
    for (const NamedTime& pass : statistics.passes)
        lines << timeRow(qt(pass.name), pass.ms);
    lines << headingMark + "Around the filters, ms\t\t";
    for (const auto& [name, ms] :
         {std::pair{"Decoding", statistics.decodeMs}, {"Scaling", statistics.scalingMs}}) {
        if (ms)
            lines << timeRow(name, *ms);
    }
    if (statistics.latencyMs && statistics.paintMs)
        lines << timeRow("Painting", *statistics.paintMs) << timeRow("Latency", *statistics.latencyMs);
    lines << headingMark + "Frames dropped\t\t";
    constexpr std::array causes{"Damaged", "Filters too slow", "Screen too slow", "Recorder too slow"};
    for (std::size_t i = 0; i < causes.size(); ++i)
        lines << QString("%1\t\t%2").arg(causes.at(i)).arg(statistics.stages.at(i).dropped);
    return lines;
}

QStringList linesFor(const StatisticsSnapshot& statistics, const OverlayStyle& style)
{
    const EngineStatus& engine = *statistics.engine;
    const auto current = std::ranges::find_if(statistics.ways, &NamedTime::isCurrent);
    const bool standsStill = !style.state.isEmpty() && current != statistics.ways.end();
    const double ms = standsStill ? current->ms.p50 : recentMedian(statistics.recentEngineMs);
    QStringList lines{
        QString("%1 %2 ms").arg(engine.onGpu ? "GPU" : "CPU").arg(ms, 0, 'f', engine.onGpu && ms < 1 ? 3 : 2),
        QString("%1 · %2 · %3 dropped")
            .arg(engine.onGpu ? "cuda " + qt(engine.memoryName()) : "cpu",
                 style.state.isEmpty() ? QString("%1 fps").arg(statistics[Stage::Display].fps, 0, 'f', 1)
                                       : style.state)
            .arg(statistics.totalDropped()),
    };
    if (statistics.decodeMs && statistics.scalingMs && style.detail == OverlayDetail::Brief)
        lines << QString("decoding %1 ms · scaling %2 ms")
                     .arg(statistics.decodeMs->p50, 0, 'f', 2)
                     .arg(statistics.scalingMs->p50, 0, 'f', 2);
    if (engine.gpuStarting)
        lines << "The GPU is starting";
    else if (!engine.fallbackReason.empty())
        lines << qt(engine.fallbackReason).section(". ", 0, 0); // The status bar's tip has the remedy.
    if (style.detail == OverlayDetail::Full)
        lines << breakdownOf(statistics);
    if (statistics.ways.size() > 1) {
        lines << headingMark + "Time on each engine, ms\tmedian\t99%";
        for (const NamedTime& way : statistics.ways)
            lines << timeRow((way.isCurrent ? currentMark : "") + qt(way.name), way.ms);
    }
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

bool TimingOverlay::update(const StatisticsSnapshot& statistics, const OverlayStyle& style, int unit,
                           double pixelRatio)
{
    if (!statistics.engine)
        return false;
    if (style.isLarge)
        unit = unit * (style.detail == OverlayDetail::Full ? 5 : 6) / 4;
    const QStringList lines = linesFor(statistics, style);
    if (lines == lines_ && statistics.recentEngineMs == times_ && unit == unit_ &&
        card_.devicePixelRatio() == pixelRatio)
        return false;
    lines_ = lines;
    times_ = statistics.recentEngineMs;
    unit_ = unit;
    draw(statistics.engine->onGpu, pixelRatio);
    return true;
}

// Returns where they end.
int TimingOverlay::drawDetails(QPainter& painter, QRect room, QColor colour) const
{
    painter.setFont(fontOfHeight(unit_));
    for (const QString& line : lines_.mid(1)) {
        QStringList cells = line.split('\t');
        const bool isHeading = line.startsWith(headingMark);
        const bool isCurrent = line.startsWith(currentMark);
        if (isHeading || isCurrent)
            cells[0].remove(0, 1);
        room.translate(0, isHeading ? unit_ / 2 : 0);
        painter.setPen(isHeading ? colours::muted : isCurrent ? colour : colours::text);
        QRect used;
        painter.drawText(room, Qt::TextWordWrap, cells[0], &used);
        for (qsizetype i = 1; i < cells.size(); ++i)
            painter.drawText(room.adjusted(0, 0, i + 1 < cells.size() ? -9 * unit_ / 2 : 0, 0),
                             Qt::AlignRight, cells[i]);
        room.translate(0, used.height() + unit_ / 8);
    }
    return room.top();
}

void TimingOverlay::draw(bool onGpu, double pixelRatio)
{
    const QColor colour = onGpu ? colours::accent : colours::caution;
    const int margin = unit_ * 3 / 4;
    const int width = std::max(
        19 * unit_, roundUp(QFontMetrics(fontOfHeight(unit_)).horizontalAdvance(lines_[1]) + 2, 2 * unit_));
    const QRect headline(margin, margin / 2, width, 2 * unit_);
    const QRect details(margin, headline.bottom() + 3, width, 8 * unit_);
    QPixmap nowhere(1, 1);
    QPainter measuring(&nowhere);
    const QSize size(width + 2 * margin, drawDetails(measuring, details, colour) + margin - unit_ / 8);

    card_ = QPixmap(size * pixelRatio);
    card_.setDevicePixelRatio(pixelRatio);
    card_.fill(Qt::transparent);
    QPainter painter(&card_);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(colours::field);
    painter.setBrush(QColor(10, 12, 16, 235));
    painter.drawRoundedRect(QRectF({}, size).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8);

    painter.setPen(colour);
    painter.setFont(fontOfHeight(unit_ * 3 / 2, true));
    painter.drawText(headline, Qt::AlignVCenter, lines_[0]);
    drawDetails(painter, details, colour);
    drawGraph(painter, headline.adjusted(13 * unit_, unit_ / 4, 0, -unit_ / 4), times_, colour);
}

} // namespace kernelcam
