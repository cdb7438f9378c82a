#include "painter/timing_overlay.h"

#include "painter/look.h"

#include <QPainter>

namespace kernelcam {
namespace {

// Returns the median of the last few frames, so that the digits hold still enough to read.
double recentMedian(const std::vector<double>& times)
{
    std::vector<double> recent(times.end() - std::min<std::ptrdiff_t>(std::ssize(times), 15), times.end());
    std::ranges::sort(recent);
    return recent[recent.size() / 2];
}

const QString headingMark = "#";
const QString currentMark = "*";
const QString chartMark = "|"; // A chart of a step's parts takes this line and the next three.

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
    for (const StepTime& step : statistics.steps) {
        if (step.parts.empty())
            continue;
        double total = 0;
        for (const PartTime& part : step.parts)
            total += part.ms;
        lines << headingMark +
                     QString("Layers of %1, µs\t\t%2").arg(qt(step.step)).arg(1000 * total, 0, 'f', 0)
              << chartMark + qt(step.step) << "\t\t" << "\t\t" << "\t\t";
        const PartTime* slowest = &*std::ranges::max_element(step.parts, {}, &PartTime::ms);
        for (const PartTime& part : step.parts) {
            if (part.isShown || &part == slowest)
                lines << (part.isShown ? currentMark : "") + qt(part.name) + "\t\t" +
                             QString::number(1000 * part.ms, 'f', 1);
        }
    }
    lines << headingMark + "Around the filters, ms\t\t";
    for (const auto& [name, ms] : {std::pair{"Decoding", statistics.decodeMs},
                                   {"Scaling", statistics.scalingMs},
                                   {"Hand-over to your kernels", statistics.waitingMs}}) {
        if (ms)
            lines << timeRow(name, *ms);
    }
    if (statistics.latencyMs && statistics.paintMs)
        lines << timeRow("Painting", *statistics.paintMs) << timeRow("Latency", *statistics.latencyMs);
    lines << headingMark + "Frames dropped\t\t";
    constexpr std::array causes{"Damaged", "Filters too slow", "Screen too slow", "Recorder too slow"};
    for (std::size_t i = 0; i < causes.size(); ++i)
        lines << QString("%1\t\t%2").arg(causes.at(i)).arg(statistics.stages.at(i).dropped);
    lines << headingMark + "Time on each engine, ms\t\t";
    for (const NamedTime& way : statistics.ways)
        lines << timeRow((way.isCurrent ? currentMark : "") + qt(way.name), way.ms);
    return lines;
}

// Returns the headline, and then two lines of small text.
QStringList summaryOf(const StatisticsSnapshot& statistics, const QString& playState)
{
    const EngineStatus& engine = *statistics.engine;
    const auto current = std::ranges::find_if(statistics.ways, &NamedTime::isCurrent);
    const bool standsStill = !playState.isEmpty() && current != statistics.ways.end();
    const double ms = standsStill ? current->ms.p50 : recentMedian(statistics.recentEngineMs);
    QStringList lines{
        QString("%1 %2 ms")
            .arg(engine.onGpu ? "GPU" : "CPU")
            .arg(ms, 0, 'f',
                 engine.onGpu && ms < 1 ? 3
                 : ms < 99.99           ? 2
                                        : 0),
        QString("%1 · %2 · %3 dropped")
            .arg(engine.onGpu ? "cuda " + qt(engine.memoryName()) : "cpu",
                 playState.isEmpty() ? QString("%1 fps").arg(statistics[Stage::Display].fps, 0, 'f', 1)
                                     : playState)
            .arg(statistics.totalDropped()),
    };
    QStringList notes;
    if (engine.gpuStarting)
        notes << "The GPU is starting";
    // Only the cause is shown here. The status bar's tooltip has the remedy.
    else if (!engine.fallbackReason.empty())
        notes << qt(engine.fallbackReason).section(". ", 0, 0);
    for (const NamedTime& way : statistics.ways.size() > 1 ? statistics.ways : std::vector<NamedTime>())
        notes << QString("%1 %2 ms").arg(qt(way.name)).arg(way.ms.p50, 0, 'f', way.ms.p50 < 1 ? 3 : 2);
    if (statistics.decodeMs && statistics.scalingMs)
        notes << QString("decoding %1 ms · scaling %2 ms")
                     .arg(statistics.decodeMs->p50, 0, 'f', 2)
                     .arg(statistics.scalingMs->p50, 0, 'f', 2);
    return lines << notes.join(" · ");
}

QColor colourOfEngine(const StatisticsSnapshot& statistics)
{
    return statistics.engine->onGpu ? colours::accent : colours::caution;
}

void drawParts(QPainter& painter, const QRectF& box, const std::vector<PartTime>& parts, QColor shown)
{
    const double ceiling = std::ranges::max(parts, {}, &PartTime::ms).ms + 1e-9;
    const double step = box.width() / static_cast<double>(parts.size());
    for (double x = box.left(); const PartTime& part : parts) {
        const double height = std::max(box.height() * part.ms / ceiling, 1.0);
        painter.fillRect(QRectF(x, box.bottom() - height, 0.75 * step, height),
                         part.isShown ? shown : colours::muted);
        x += step;
    }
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

void TimingOverlay::update(const StageState& state, const StageLayout& layout)
{
    if (!state.statistics || !state.statistics->engine ||
        (state.statistics == statistics_ && state.playState == playState_ && layout == layout_))
        return;
    statistics_ = state.statistics;
    playState_ = state.playState;
    layout_ = layout;
    summary_ = summaryOf(*statistics_, qt(playState_));
    tables_ = layout.timings.isEmpty() ? QStringList() : breakdownOf(*statistics_);
    const auto drawn = [&](QRect place, auto drawPart) {
        QImage image(place.size() * layout.ratio, QImage::Format_RGB32);
        if (image.isNull())
            return image;
        image.setDevicePixelRatio(layout.ratio);
        image.fill(colours::stage);
        QPainter painter(&image);
        painter.setRenderHint(QPainter::Antialiasing);
        (this->*drawPart)(painter, *statistics_);
        return image;
    };
    band_ = drawn(layout.overlay, &TimingOverlay::drawBand);
    column_ = drawn(layout.timings, &TimingOverlay::drawTables);
}

void TimingOverlay::draw(QPainter& painter) const
{
    painter.drawImage(layout_.overlay.topLeft(), band_);
    painter.drawImage(layout_.timings.topLeft(), column_);
}

void TimingOverlay::drawBand(QPainter& painter, const StatisticsSnapshot& statistics) const
{
    const int unit = layout_.unit;
    QRect room(0, unit / 3, layout_.overlay.width(), layout_.overlay.height() - unit / 3);
    painter.setPen(colourOfEngine(statistics));
    painter.setFont(fontOfHeight(unit * 7 / 4, true));
    painter.drawText(room, Qt::AlignVCenter, summary_[0]);
    room.setLeft(
        painter.fontMetrics().horizontalAdvance(statistics.engine->onGpu ? "GPU 0.000 ms" : "CPU 00.00 ms") +
        unit);
    if (room.width() > 40 * unit) {
        drawGraph(painter, QRect(room.left(), room.top() + unit / 3, 9 * unit, 2 * unit),
                  statistics.recentEngineMs, colourOfEngine(statistics));
        room.setLeft(room.left() + 10 * unit);
    }
    painter.setFont(fontOfHeight(unit));
    const auto write = [&](const QString& text, QColor colour, Qt::Alignment alignment) {
        painter.setPen(colour);
        painter.drawText(room, static_cast<int>(alignment),
                         painter.fontMetrics().elidedText(text, Qt::ElideRight, room.width()));
    };
    write(summary_[1], colours::text, summary_[2].isEmpty() ? Qt::AlignVCenter : Qt::AlignTop);
    write(summary_[2], colours::muted, Qt::AlignBottom);
}

void TimingOverlay::drawTables(QPainter& painter, const StatisticsSnapshot& statistics) const
{
    const QSize size = layout_.timings.size();
    const int text =
        std::max(6, std::min({layout_.unit, size.width() / 21,
                              10 * size.height() / (14 * static_cast<int>(tables_.size()) + 20)}));
    QRect row(0, 0, size.width(), text * 14 / 10);
    painter.setFont(fontOfHeight(text));
    for (const QString& line : tables_) {
        if (line.startsWith(chartMark)) {
            drawParts(painter, row.adjusted(0, 2, 0, 3 * row.height() - 3),
                      std::ranges::find(statistics.steps, line.mid(1).toStdString(), &StepTime::step)->parts,
                      colourOfEngine(statistics));
            row.translate(0, row.height());
            continue;
        }
        QStringList cells = line.split('\t');
        const bool isHeading = line.startsWith(headingMark);
        const bool isCurrent = line.startsWith(currentMark);
        if (isHeading || isCurrent)
            cells[0].remove(0, 1);
        row.translate(0, isHeading && row.top() > 0 ? text / 2 : 0);
        painter.setPen(isHeading ? colours::muted : isCurrent ? colourOfEngine(statistics) : colours::text);
        painter.drawText(row,
                         painter.fontMetrics().elidedText(cells[0], Qt::ElideRight,
                                                          row.width() - (!cells[1].isEmpty()  ? 9 * text
                                                                         : cells[2].isEmpty() ? 0
                                                                                              : 3 * text)));
        painter.drawText(row.adjusted(0, 0, -9 * text / 2, 0), Qt::AlignRight, cells[1]);
        painter.drawText(row, Qt::AlignRight, cells[2]);
        row.translate(0, row.height());
    }
}

} // namespace kernelcam
