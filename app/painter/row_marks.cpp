#include "painter/row_marks.h"

#include "filters/zones/zones.h"
#include "painter/look.h"

#include <QPainter>

namespace kernelcam {
namespace {

// More labels than this would hide the picture.
constexpr std::size_t mostLabels = 60;

bool hasBoxes(const Table* table)
{
    return table != nullptr && table->has(idColumn) && table->has(leftColumn);
}

// A table counts in the pixels of the view `measured`, which need not be the tile's.
QRectF boxOf(const TileFrame& frame, const Geometry& measured, const Table& table, std::size_t row)
{
    QPolygonF corners;
    for (const auto [right, down] : {Corner{0, 0}, {1, 0}, {1, 1}, {0, 1}}) {
        corners << frame.toScreen(
            measured,
            {(table.at(row, leftColumn) + right * table.at(row, widthColumn)) / measured.size.width,
             (table.at(row, topColumn) + down * table.at(row, heightColumn)) / measured.size.height});
    }
    return corners.boundingRect();
}

// Returns a place beside the box that covers nothing that is taken, if there is one.
std::optional<QRectF> placeBeside(const QRectF& box, QSizeF size, const QRectF& tile,
                                  const std::vector<QRectF>& taken)
{
    const double left = std::max(tile.left(), std::min(box.left() - 1, tile.right() - size.width()));
    const double top = std::max(tile.top(), box.top());
    for (const QPointF corner : {QPointF(left, box.top() - 2 - size.height()),
                                 {left, box.bottom() + 2},
                                 {box.right() + 2, top},
                                 {box.left() - 2 - size.width(), top}}) {
        const QRectF card(corner, size);
        if (tile.contains(card) &&
            std::ranges::none_of(taken, [&](const QRectF& other) { return other.intersects(card); }))
            return card;
    }
    return std::nullopt;
}

// A label that finds no room is cut to its id, and then left out.
void drawRowLabels(QPainter& painter, const TileFrame& frame, const Table& table)
{
    painter.setFont(fontOfHeight(frame.textUnit - 1, true));
    std::vector<QRectF> taken;
    taken.reserve(2 * table.rowCount());
    for (std::size_t row = 0; row < table.rowCount(); ++row)
        taken.push_back(boxOf(frame, frame.geometry, table, row));
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        QStringList texts{QString::number(table.at(row, idColumn), 'f', 0)};
        if (const double speed = table.at(row, speedColumn); speed >= 0.5 * table.pixelLength)
            texts.prepend(texts[0] +
                          QString(" · %1 %2/s")
                              .arg(QString::number(speed, speed < 10 ? 'g' : 'f', speed < 10 ? 2 : 0),
                                   qt(table.wordAt(row, unitColumn))));
        for (const QString& text : texts) {
            const std::optional<QRectF> card = placeBeside(
                taken[row], painter.fontMetrics().size(0, text) + QSizeF(6, 0), frame.place, taken);
            if (!card || !taken[row].intersects(frame.place))
                continue;
            taken.push_back(*card);
            painter.fillRect(*card, QColor(10, 12, 16, 190));
            painter.setPen(colours::text);
            painter.drawText(*card, Qt::AlignCenter, text);
            break;
        }
    }
}

// A zone's name stands at its middle, if there is room. A counting line's name stands beside the line,
// and says which way counts as in.
void drawZoneLabels(QPainter& painter, const TileFrame& frame, const std::vector<Zone>& zones,
                    const Table& table)
{
    painter.setFont(fontOfHeight(frame.textUnit - 1, true));
    for (std::size_t row = 0; row < std::min(zones.size(), table.rowCount()); ++row) {
        QPolygonF corners;
        for (const Corner corner : zones[row].corners)
            corners << frame.toScreen(frame.geometry, corner);
        const auto cell = [&](std::size_t column) {
            return QString::number(table.at(row, *zoneColumns.at(column)), 'f', 0);
        };
        const bool isLine = corners.size() == 2;
        const QString inwards =
            QString("↓→↑←").mid(qRound(QLineF(corners[0], corners[1]).angle() / 90) % 4, 1);
        const QString text =
            qt(zones[row].name) +
            (isLine ? QString(" · %1 %2 in · %3 out").arg(inwards, cell(3), cell(4)) : " · " + cell(1));
        QRectF card({}, painter.fontMetrics().size(0, text) + QSizeF(6, 0));
        card.moveCenter(corners.boundingRect().center());
        if (isLine) {
            const QLineF normal = QLineF(corners[0], corners[1]).normalVector().unitVector();
            const double clearance =
                8 + (std::abs(normal.dx()) * card.width() + std::abs(normal.dy()) * card.height()) / 2;
            const QPointF step = QPointF(normal.dx(), normal.dy()) * clearance;
            card.translate(frame.place.contains(card.translated(step)) ? step : -step);
        } else if (!corners.boundingRect().contains(card))
            continue;
        painter.fillRect(card, QColor(10, 12, 16, 190));
        painter.setPen(colours::text);
        painter.drawText(card, Qt::AlignCenter, text);
    }
}

} // namespace

void drawRowMarks(QPainter& painter, const TileFrame& frame, const Result& result, const std::string& view,
                  const std::optional<ChosenRow>& chosen)
{
    if (const Table* own = result.output.tableOf(view);
        hasBoxes(own) && own->rowCount() <= mostLabels && !result.comparison)
        drawRowLabels(painter, frame, *own);

    if (const Table* own = result.output.tableOf(view); own != nullptr && own->has(*zoneColumns.front()))
        drawZoneLabels(painter, frame, parseZones(result.chain.step(view).settings.text(zonesZones)), *own);

    const Table* table = chosen ? result.output.tableOf(chosen->step) : nullptr;
    for (std::size_t row = 0; chosen && hasBoxes(table) && row < table->rowCount(); ++row) {
        if (table->at(row, idColumn) != chosen->id)
            continue;
        painter.setBrush(Qt::NoBrush);
        for (const QPen& pen : {QPen(colours::stage, 5), QPen(colours::caution, 3)}) {
            painter.setPen(pen);
            painter.drawRoundedRect(
                boxOf(frame, result.geometryOf(result.chain.step(chosen->step).mainView()), *table, row)
                    .adjusted(-4, -4, 4, 4),
                4, 4);
        }
    }
}

} // namespace kernelcam
