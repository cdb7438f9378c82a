#include "painter/arithmetic.h"

#include "painter/look.h"

#include <QPainter>
#include <set>

namespace kernelcam {
namespace {

constexpr int smallestText = 10;
constexpr int mostCells = 5;      // A larger grid shows only its middle.
constexpr double rowHeight = 1.5; // This and the next sizes are in heights of the text.
constexpr double gridGap = 1.4;
constexpr double stepGap = 2;
constexpr double rowsOfText = (mostCells + 2.4) * rowHeight;
constexpr std::string_view productsCaption = "products";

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
    return QString::number(value, 'g', value == std::floor(value) ? 7 : std::abs(value) < 999 ? 3 : 5);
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
    qsizetype letters = grid.kind == NumberGrid::Kind::Weights ? 2 : grid.caption == productsCaption ? 4 : 3;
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

QRectF cellOf(const TileFrame& frame, Point pixel)
{
    return {frame.toScreen(pixel.x, pixel.y), frame.toScreen(pixel.x + 1, pixel.y + 1)};
}

void shadePixels(QPainter& painter, const TileFrame& frame, const std::vector<Point>& pixels, QColor colour)
{
    colour.setAlpha(120);
    for (const Point pixel : pixels)
        painter.fillRect(cellOf(frame, pixel), colour);
}

// Draws each side of a pixel that no other of the pixels shares.
void outline(QPainter& painter, const TileFrame& frame, const std::vector<Point>& pixels, QColor colour)
{
    std::set<std::pair<int, int>> all;
    for (const Point pixel : pixels)
        all.emplace(pixel.x, pixel.y);
    QList<QLineF> edges;
    for (const auto& [x, y] : all) {
        const QRectF cell = cellOf(frame, {x, y});
        for (const auto& [dx, dy, edge] : {std::tuple{-1, 0, QLineF(cell.topLeft(), cell.bottomLeft())},
                                           {1, 0, QLineF(cell.topRight(), cell.bottomRight())},
                                           {0, -1, QLineF(cell.topLeft(), cell.topRight())},
                                           {0, 1, QLineF(cell.bottomLeft(), cell.bottomRight())}}) {
            if (!all.contains({x + dx, y + dy}))
                edges << edge;
        }
    }
    painter.setPen(QPen(colour, 1.5));
    painter.drawLines(edges);
}

void addProducts(Explanation& step)
{
    for (std::size_t i = 1; i < step.grids.size(); ++i) {
        if (step.grids[i].kind != NumberGrid::Kind::Weights || step.grids[i].size != step.grids[0].size)
            continue;
        NumberGrid products{std::string(productsCaption), step.grids[i].size, step.grids[i].values,
                            NumberGrid::Kind::Figures};
        std::ranges::transform(products.values, step.grids[0].values, products.values.begin(),
                               [](double weight, double level) { return weight * level + 0.0; });
        step.grids.insert(step.grids.begin() + static_cast<std::ptrdiff_t>(++i), std::move(products));
    }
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
    painter.drawText(QRectF(corner + QPointF(0, (mostCells + shown.height) * cell.height() / 2),
                            QSizeF(widthOf(grid) * text, cell.height())),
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
        if (isMultiplied || (&grid != &step.grids.back() && (&grid + 1)->caption == productsCaption))
            painter.drawText(QRectF(corner, QSizeF(gridGap * text, mostCells * row)), Qt::AlignCenter,
                             isMultiplied ? "×" : "=");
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

void Arithmetic::explain(const Result& result, const StageState& state, const StageLayout& layout)
{
    steps_.clear();
    footprints_.clear();
    if (!state.showsArithmetic || !state.probe)
        return;
    // What a step has learnt is known only for the pixel that was probed when it ran.
    const Point at = result.probe.value_or(*state.probe);
    const std::string& probedView = result.probe ? result.probedView : state.probedView;
    room_ = layout.arithmetic.size();
    steps_ = explainAt(result, result.visible, at, probedView);
    for (const TitledExplanation& step : steps_) {
        if (!step.grids.empty() && step.grids[0].kind == NumberGrid::Kind::Levels) {
            const Size size = step.grids[0].size;
            footprints_.emplace_back(step.input,
                                     Rect{step.at.x - size.width / 2, step.at.y - size.height / 2, size});
        }
    }
    const std::string probed =
        contains(result.visible, state.probedView) ? result.chain.view(state.probedView).step->name : "";
    std::size_t focus = 0;
    for (std::size_t i = 0; i < steps_.size(); ++i) {
        const bool isSettled = steps_[focus].step == probed && !steps_[focus].grids.empty();
        focus = !steps_[i].grids.empty() && !isSettled ? i : focus;
    }
    if (!steps_.empty())
        fit(focus, layout.unit * 9 / 10);

    const Geometry geometry = result.geometryOf(probedView);
    heading_ = QString("x %1, y %2").arg(at.x).arg(at.y);
    if (const std::optional<RealSize>& real = geometry.realSize) {
        heading_ += QString(" · %1, %2 %3")
                        .arg((at.x + 0.5) / geometry.size.width * real->width, 0, 'g', 4)
                        .arg((at.y + 0.5) / geometry.size.height * real->height, 0, 'g', 4)
                        .arg(qt(real->unit));
    }
    if (at.x >= geometry.size.width || at.y >= geometry.size.height)
        heading_ += " is outside the picture";
    else if (result.comparison)
        heading_ += at.x < result.comparison->firstColumnOfB(geometry.size) ? " · A" : " · B";
}

void Arithmetic::fit(std::size_t focus, int wantedText)
{
    const int least =
        std::min(std::max(wantedText, smallestText), static_cast<int>(room_.height() / rowsOfText));
    const auto shortenOthers = [&](int text, auto shorten) {
        for (std::size_t i = 0; i < steps_.size() && largestTextThatFits() < text; ++i) {
            if (i != focus)
                shorten(steps_[i]);
        }
    };
    addProducts(steps_[focus]);
    shortenOthers(least, [](Explanation& step) { step.grids.clear(); });
    shortenOthers(least, [](Explanation& step) { step.lines = {step.lines.back()}; });
    const int legible = std::min(least, smallestText);
    if (largestTextThatFits() < legible)
        std::erase_if(steps_[focus].grids,
                      [](const NumberGrid& grid) { return grid.caption == productsCaption; });
    while (steps_.size() > 1 && largestTextThatFits() < legible) {
        steps_.erase(focus > 0 ? steps_.begin() : steps_.end() - 1);
        focus -= focus > 0 ? 1 : 0;
    }
}

double Arithmetic::widthInLetters() const
{
    double letters = 0;
    for (const TitledExplanation& step : steps_)
        letters += widthOf(step) + stepGap;
    return std::max(letters, stepGap);
}

int Arithmetic::largestTextThatFits() const
{
    return static_cast<int>(std::min(room_.width() / widthInLetters(), room_.height() / rowsOfText));
}

QString Arithmetic::spoken() const
{
    QStringList parts{heading_};
    for (const TitledExplanation& step : steps_) {
        parts << qt(step.title);
        for (const std::string& line : step.lines)
            parts << qt(line);
    }
    return steps_.empty() ? QString() : parts.join("; ");
}

void Arithmetic::draw(QPainter& painter, QRect place) const
{
    painter.fillRect(place, colours::chrome);
    const int text = std::max(1, largestTextThatFits());
    // Whatever width is left over is shared out between the steps.
    const double gap =
        stepGap * text + (place.width() - widthInLetters() * text) / static_cast<double>(steps_.size() + 1);
    QPointF corner(place.left() + gap - stepGap * text / 2,
                   place.top() + (place.height() - rowsOfText * text) / 2 + 1.3 * rowHeight * text);
    for (const TitledExplanation& step : steps_) {
        drawStep(painter, step, corner, text);
        corner.rx() += widthOf(step) * text + gap;
        painter.setPen(colours::line);
        if (&step != &steps_.back())
            painter.drawLine(
                QLineF(0, place.top() + 8, 0, place.bottom() - 8).translated(corner.x() - gap / 2, 0));
    }
    painter.setFont(fontOfHeight(std::max(smallestText, text - 1)));
    painter.setPen(colours::muted);
    painter.drawText(place.adjusted(0, 0, -10, -3), Qt::AlignRight | Qt::AlignBottom, heading_);
}

void Arithmetic::drawFootprints(QPainter& painter, const TileFrame& frame, const std::string& view) const
{
    for (const TitledExplanation& step : steps_) {
        if (view == step.input) {
            shadePixels(painter, frame, step.pixels.shared, QColor(110, 160, 255));
            shadePixels(painter, frame, step.pixels.read, colours::caution);
        }
        if (view == step.step || view == step.input) {
            outline(painter, frame, step.pixels.block, colours::text);
            outline(painter, frame, step.pixels.warp, colours::accent);
        }
    }
    painter.setBrush(Qt::NoBrush);
    for (const auto& [input, footprint] : footprints_) {
        const auto [x, y, size] = footprint;
        if (input != view || size == Size{1, 1} || size.width * frame.pixelSide() < 1.5 * frame.textUnit)
            continue;
        for (const QPen& pen : {QPen(colours::stage, 4), QPen(colours::caution, 2)}) {
            painter.setPen(pen);
            painter.drawRect(QRectF(frame.toScreen(x, y), frame.toScreen(x + size.width, y + size.height)));
        }
    }
}

} // namespace kernelcam
