#include "stage/probe_strip.h"

#include "look/widgets.h"

#include <QPainter>

namespace kernelcam {
namespace {

constexpr int smallestText = 10;
constexpr int mostCells = 5;       // Of a larger grid, the middle is shown.
constexpr double rowHeight = 1.65; // As are the next, in heights of the text.
constexpr double gridGap = 1.4;
constexpr double stepGap = 2;
constexpr double rowsOfText = (mostCells + 2.6) * rowHeight;

Size shownCells(const NumberGrid& grid)
{
    return {std::min(grid.size.width, mostCells), std::min(grid.size.height, mostCells)};
}

double valueAt(const NumberGrid& grid, int column, int row)
{
    const Size shown = shownCells(grid);
    return grid.values[(row + (grid.size.height - shown.height) / 2) * grid.size.width + column +
                       (grid.size.width - shown.width) / 2];
}

QString numberText(double value)
{
    return QString::number(value, 'g', value == std::floor(value) ? 7 : 3);
}

QString captionOf(const NumberGrid& grid)
{
    return shownCells(grid) == grid.size
               ? qt(grid.caption)
               : QString("%1 (of %2×%3)").arg(qt(grid.caption)).arg(grid.size.width).arg(grid.size.height);
}

// Widths are counted in letters, so that the strip holds still while its numbers change.
double cellWidthOf(const NumberGrid& grid)
{
    qsizetype letters = grid.kind == NumberGrid::Kind::Weights ? 2 : 3;
    const Size shown = shownCells(grid);
    for (int i = 0; i < shown.width * shown.height; ++i)
        letters = std::max(letters, numberText(valueAt(grid, i % shown.width, i / shown.width)).size());
    return 0.64 * static_cast<double>(letters) + 0.5;
}

double widthOf(const NumberGrid& grid)
{
    return std::max(cellWidthOf(grid) * shownCells(grid).width,
                    0.52 * static_cast<double>(captionOf(grid).size()));
}

double widthOf(const TitledExplanation& step)
{
    qsizetype letters = std::max<qsizetype>(step.lines.size() > 1 ? 12 : 8, qt(step.title).size());
    for (const std::string& line : step.lines)
        letters = std::max(letters, qt(line).size());
    double width = 0.58 * static_cast<double>(roundUp<qsizetype>(letters, 4));
    for (const NumberGrid& grid : step.grids)
        width += widthOf(grid) + gridGap;
    return width;
}

QColor fillOf(const NumberGrid& grid, double value)
{
    if (grid.kind == NumberGrid::Kind::Figures)
        return colours::field;
    if (grid.kind == NumberGrid::Kind::Levels) {
        const int level = std::min(255, static_cast<int>(value));
        return {level, level, level};
    }
    const auto [least, most] = std::ranges::minmax(grid.values);
    return colourOfWeight(value / std::max({-least, most, 1e-30}));
}

void drawGrid(QPainter& painter, const NumberGrid& grid, QPointF corner, double text, bool isNeighbourhood)
{
    const Size shown = shownCells(grid);
    const QSizeF cell(cellWidthOf(grid) * text, rowHeight * text);
    painter.setPen(colours::muted);
    painter.drawText(
        QRectF(corner + QPointF(0, mostCells * cell.height()), QSizeF(widthOf(grid) * text, cell.height())),
        Qt::AlignCenter | Qt::TextDontClip, captionOf(grid));
    corner += QPointF(widthOf(grid) * text - shown.width * cell.width(),
                      (mostCells - shown.height) * cell.height()) /
              2;
    for (int row = 0; row < shown.height; ++row) {
        for (int column = 0; column < shown.width; ++column) {
            const double value = valueAt(grid, column, row);
            const QRectF box(corner + QPointF(column * cell.width(), row * cell.height()),
                             cell - QSizeF(1, 1));
            const QColor fill = fillOf(grid, value);
            painter.fillRect(box, fill);
            painter.setPen(fill.lightness() > 128 ? colours::stage : colours::text);
            painter.drawText(box, Qt::AlignCenter, numberText(value));
            if (row == shown.height / 2 && column == shown.width / 2 && isNeighbourhood) {
                painter.setPen(QPen(colours::accent, 2));
                painter.drawRect(box.adjusted(1, 1, -1, -1));
            }
        }
    }
}

void drawStep(QPainter& painter, const TitledExplanation& step, QPointF corner, int text)
{
    const double row = rowHeight * text;
    painter.setFont(fontOfHeight(text, true));
    painter.setPen(colours::muted);
    painter.drawText(corner + QPointF(0, -0.5 * text), qt(step.title));
    painter.setFont(fontOfHeight(text));
    for (const NumberGrid& grid : step.grids) {
        const bool isMultiplied = &grid == &step.grids.front() && step.grids.size() > 1 &&
                                  step.grids[1].kind == NumberGrid::Kind::Weights;
        drawGrid(painter, grid, corner, text, isMultiplied || step.grids.size() == 1);
        corner.rx() += widthOf(grid) * text;
        painter.setPen(colours::text);
        if (isMultiplied)
            painter.drawText(QRectF(corner, QSizeF(gridGap * text, mostCells * row)), Qt::AlignCenter, "×");
        corner.rx() += gridGap * text;
    }
    corner.ry() += (mostCells - static_cast<double>(step.lines.size())) / 2 * row;
    for (const std::string& line : step.lines) {
        const bool isResult = &line == &step.lines.back();
        painter.setFont(fontOfHeight(text, isResult));
        painter.setPen(isResult ? colours::accent : colours::text);
        painter.drawText(QRectF(corner, QSizeF(1, row)), Qt::AlignVCenter | Qt::TextDontClip, qt(line));
        corner.ry() += row;
    }
}

} // namespace

ProbeStrip::ProbeStrip()
{
    setObjectName("probe");
    setAccessibleName("The probed pixel's arithmetic");
    setAttribute(Qt::WA_OpaquePaintEvent);
    hide();
}

void ProbeStrip::explain(const Result& result, Point at, const std::string& pointedAt, bool isHeld)
{
    // What a step has learnt is known only for the pixel that was probed when it ran.
    at = result.probe.value_or(at);
    steps_ = explainAt(result, result.visible, at);
    if (largestTextThatFits() < smallestText && contains(result.visible, pointedAt)) {
        if (auto behind = explainAt(result, {pointedAt}, at); !behind.empty())
            steps_ = std::move(behind);
    }
    for (std::size_t i = 0; i + 1 < steps_.size() && largestTextThatFits() < smallestText; ++i) {
        steps_[i].grids.clear();
        steps_[i].lines = {steps_[i].lines.back()};
    }
    while (steps_.size() > 1 && largestTextThatFits() < smallestText)
        steps_.erase(steps_.begin());

    heading_ = QString("x %1, y %2").arg(at.x).arg(at.y);
    if (result.comparison)
        heading_ += at.x < result.comparison->wipe ? " · A" : " · B";
    heading_ += isHeld ? " · click it to let go" : " · click to hold";
    QStringList spoken{heading_};
    for (const TitledExplanation& step : steps_) {
        spoken << qt(step.title);
        for (const std::string& line : step.lines)
            spoken << qt(line);
    }
    setAccessibleDescription(spoken.join("; "));
    update();
}

int ProbeStrip::largestTextThatFits() const
{
    double letters = stepGap;
    for (const TitledExplanation& step : steps_)
        letters += widthOf(step) + stepGap;
    return static_cast<int>(std::min(width() / (letters - stepGap), height() / rowsOfText));
}

void ProbeStrip::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), colours::chrome);
    const int text = std::max(1, largestTextThatFits());
    double used = -stepGap;
    for (const TitledExplanation& step : steps_)
        used += widthOf(step) + stepGap;
    QPointF corner((width() - used * text) / 2, (height() - rowsOfText * text) / 2 + 1.3 * rowHeight * text);
    for (const TitledExplanation& step : steps_) {
        drawStep(painter, step, corner, text);
        corner.rx() += (widthOf(step) + stepGap) * text;
        painter.setPen(colours::line);
        if (&step != &steps_.back())
            painter.drawLine(QLineF(0, 8, 0, height() - 8).translated(corner.x() - stepGap * text / 2, 0));
    }
    painter.setFont(fontOfHeight(std::max(smallestText, text - 1)));
    painter.setPen(colours::muted);
    painter.drawText(rect().adjusted(0, 0, -10, -3), Qt::AlignRight | Qt::AlignBottom, heading_);
}

} // namespace kernelcam
