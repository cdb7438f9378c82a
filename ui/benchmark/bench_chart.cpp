#include "benchmark/bench_chart.h"

#include "look/theme.h"
#include "look/widgets.h"
#include "source/mode.h"

#include <QPainter>

#include <cmath>

namespace kernelcam {
namespace {

struct Axes {
    QRectF plot;
    int lowest; // These are powers of ten, in microseconds.
    int highest;

    double xOf(Size size) const
    {
        const auto place = [](Size of) { return std::log(1.0 * of.width * of.height); };
        const double first = place(usualBenchSizes.front());
        return plot.left() + plot.width() * (place(size) - first) / (place(usualBenchSizes.back()) - first);
    }

    double yOf(double us) const
    {
        return plot.bottom() - plot.height() * (std::log10(us) - lowest) / (highest - lowest);
    }
};

QString timeText(double us)
{
    const auto shortly = [](double value) { return QString::number(value, 'g', 3); };
    return us < 999.5    ? shortly(us) + " µs"
           : us < 999500 ? shortly(us / 1e3) + " ms"
                         : shortly(us / 1e6) + " s";
}

// As in the overlay, the GPU is green and the CPU amber. Floors are not engines, so they are dashed.
QPen penOf(const std::string& engine)
{
    if (engine.ends_with("floor"))
        return {colours::faint, 1.5, Qt::DashLine};
    const std::map<std::string, QColor> own{{"cuda-zero-copy", colours::accent},
                                            {"cuda-copy", {90, 184, 255}},
                                            {"cuda-resident", {200, 160, 255}},
                                            {"cpu", colours::caution}};
    return {own.contains(engine) ? own.at(engine) : colours::text, 2};
}

void drawAxes(QPainter& painter, const Axes& axes)
{
    const double line = painter.fontMetrics().height();
    for (int power = axes.lowest; power <= axes.highest; ++power) {
        const double us = std::pow(10, power);
        const double y = axes.yOf(us);
        painter.setPen(colours::field);
        painter.drawLine(QLineF(axes.plot.left(), y, axes.plot.right(), y));
        painter.setPen(colours::muted);
        painter.drawText(QRectF(0, y - line / 2, axes.plot.left() - 10, line), Qt::AlignRight, timeText(us));
    }
    for (const Size size : usualBenchSizes)
        painter.drawText(QRectF(axes.xOf(size), axes.plot.bottom() + line / 2, 0, line),
                         Qt::AlignHCenter | Qt::TextDontClip, qt(formatMode({size})));
}

} // namespace

BenchChart::BenchChart()
{
    setObjectName("benchChart");
    setAccessibleName("Each engine's time for a frame");
    setMinimumSize(fontMetrics().height() * 42, fontMetrics().height() * 20);
}

void BenchChart::showResults(BenchResults results)
{
    results_ = std::move(results);
    QStringList spoken;
    for (const BenchResult& result : results_)
        spoken << qt(result.engine + " at " + formatMode({result.size}) + ": ") + timeText(result.medianUs);
    setAccessibleDescription(spoken.join("; "));
    update();
}

void BenchChart::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), colours::stage);
    if (results_.empty())
        return;

    const double line = fontMetrics().height();
    const auto [fastest, slowest] = std::ranges::minmax(results_, {}, &BenchResult::medianUs);
    const Axes axes{QRectF(rect()).adjusted(4.5 * line, 1.5 * line, -12 * line, -2.5 * line),
                    static_cast<int>(std::floor(std::log10(fastest.medianUs))),
                    static_cast<int>(std::floor(std::log10(slowest.medianUs))) + 1};
    drawAxes(painter, axes);

    // Each line is named at its end, the slowest first, and pushed down where two would overlap.
    BenchResults ends = results_;
    std::erase_if(ends, [this](const BenchResult& result) { return result.size != results_.back().size; });
    std::ranges::sort(ends, std::greater(), &BenchResult::medianUs);
    painter.setRenderHint(QPainter::Antialiasing);
    double nameY = 0;
    for (const BenchResult& end : ends) {
        QPolygonF points;
        for (const BenchResult& result : results_) {
            if (result.engine == end.engine)
                points << QPointF(axes.xOf(result.size), axes.yOf(result.medianUs));
        }
        QPen pen = penOf(end.engine);
        painter.setPen(pen);
        painter.drawPolyline(points);
        nameY = std::max(nameY + line, points.back().y());
        painter.drawText(QPointF(points.back().x() + line * 0.7, nameY + line / 4),
                         qt(end.engine) + "  " + timeText(end.medianUs));
        painter.setPen(QPen(pen.color(), 7, Qt::SolidLine, Qt::RoundCap));
        painter.drawPoints(points);
    }
}

} // namespace kernelcam
