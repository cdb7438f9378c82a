#include "painter/tile_marks.h"

#include "core/colour.h"
#include "display/probing.h"
#include "painter/look.h"
#include "painter/readouts.h"

#include <QPainter>
#include <QRegularExpression>

namespace kernelcam {
namespace {

constexpr QColor shade{10, 12, 16, 200};

void drawHeader(QPainter& painter, const TileFrame& frame, const QString& titleText, const QString& readouts,
                const QString& value)
{
    const int unit = frame.textUnit;
    const double title = QFontMetricsF(frame.titleFont()).horizontalAdvance(titleText) + 2.5 * unit;
    // The readout stops short of the edge, so that it does not look like part of the next title.
    QRectF room(frame.place.left() + title, frame.place.top() - 2 * unit, frame.place.width() - title - unit,
                2 * unit);
    const auto write = [&](QString text, QColor colour, bool bold) {
        painter.setFont(fontOfHeight(unit, bold));
        painter.setPen(colour);
        // A readout that does not fit is left out entirely, because half a number would mislead.
        while (text.contains(" · ") && painter.fontMetrics().horizontalAdvance(text) > room.width())
            text.truncate(text.lastIndexOf(" · "));
        const QString fitted =
            painter.fontMetrics().elidedText(text, Qt::ElideRight, std::max(0, qRound(room.width())));
        painter.drawText(room, Qt::AlignRight | Qt::AlignVCenter, fitted);
        room.setRight(room.right() - painter.fontMetrics().horizontalAdvance(fitted) - unit);
    };
    // Where room is short, a value first loses its letters, and is then left out.
    const QFontMetricsF bold(fontOfHeight(unit, true));
    for (const QString& text : {value, QString(value).remove(QRegularExpression("[A-Za-z] "))}) {
        if (!text.isEmpty() && bold.horizontalAdvance(text) < room.width()) {
            write(text, colours::accent, true);
            break;
        }
    }
    if (!readouts.isEmpty())
        write(readouts, colours::text, false);
}

void drawPixelValues(QPainter& painter, const QRectF& cell, const Image& image, Point at)
{
    const auto inkOn = [](int level) {
        return level > 128 ? QColor(0, 0, 0, 220) : QColor(255, 255, 255, 220);
    };
    if (image.layout.format == PixelFormat::Grey) {
        const int level = image.planes[0].row(at.y)[at.x];
        painter.setPen(inkOn(level));
        painter.drawText(cell, Qt::AlignCenter, QString::number(level));
        return;
    }
    const auto [b, g, r] = image.planes[0].rowOf<Colour>(at.y)[at.x];
    painter.setPen(inkOn(greyOf({b, g, r})));
    painter.drawText(cell, Qt::AlignCenter, QString("%1\n%2\n%3").arg(r).arg(g).arg(b));
}

bool hasPixelGrid(const TileFrame& frame, const Image& image)
{
    return frame.pixelSide() >= (frame.crop.width == image.layout.width ? 26 : 10);
}

void drawPixelGrid(QPainter& painter, const TileFrame& frame, const Image& image)
{
    const double side = frame.pixelSide();
    const Crop crop = frame.crop;
    const Point first{static_cast<int>(crop.x), static_cast<int>(crop.y)};
    const Point end{std::min(static_cast<int>(std::ceil(crop.x + crop.width)), image.layout.width),
                    std::min(static_cast<int>(std::ceil(crop.y + crop.height)), image.layout.height)};
    painter.setPen(QPen(QColor(128, 128, 128, side < 20 ? 50 : 110), 0));
    for (int x = first.x + 1; x < end.x; ++x)
        painter.drawLine(frame.toScreen(x, first.y), frame.toScreen(x, end.y));
    for (int y = first.y + 1; y < end.y; ++y)
        painter.drawLine(frame.toScreen(first.x, y), frame.toScreen(end.x, y));

    const int height = qRound(side * (image.layout.format == PixelFormat::Grey ? 0.36 : 0.24));
    if (height < std::max(9, frame.textUnit * 2 / 3))
        return;
    painter.setFont(fontOfHeight(height));
    for (int y = first.y; y < end.y; ++y) {
        for (int x = first.x; x < end.x; ++x)
            drawPixelValues(painter, {frame.toScreen(x, y), frame.toScreen(x + 1, y + 1)}, image, {x, y});
    }
}

// The lines end above the grip, on one side of the wipe.
void drawDifferences(QPainter& painter, const TileFrame& frame, double wipe, QStringList lines,
                     Qt::Alignment side)
{
    constexpr qsizetype mostLines = 5;
    if (lines.size() > mostLines)
        lines = lines.first(mostLines - 1) << QString("and %1 more").arg(lines.size() - mostLines + 1);
    const double unit = frame.textUnit;
    const double room =
        (side == Qt::AlignLeft ? wipe - frame.place.left() : frame.place.right() - wipe) - 1.5 * unit;
    if (lines.isEmpty() || room < 4 * unit)
        return;

    painter.setFont(fontOfHeight(frame.textUnit));
    for (QString& line : lines)
        line = painter.fontMetrics().elidedText(line, Qt::ElideLeft, qRound(room));
    const QString text = lines.join('\n');
    QRectF card({}, painter.fontMetrics().size(0, text) + QSizeF(unit, 0.4 * unit));
    card.moveBottomLeft(
        {side == Qt::AlignLeft ? wipe - 3 - card.width() : wipe + 3, frame.place.bottom() - 2.5 * unit});
    painter.setPen(Qt::NoPen);
    painter.setBrush(shade);
    painter.drawRoundedRect(card, 4, 4);
    painter.setPen(colours::caution);
    painter.drawText(card, Qt::AlignCenter, text);
}

void drawWipe(QPainter& painter, const TileFrame& frame, const Comparison& comparison,
              const Differences& differences)
{
    const double x = frame.wipeOnScreen(comparison);
    const double unit = frame.textUnit;
    painter.fillRect(QRectF(x - 2, frame.place.top(), 4, frame.place.height()), shade);
    painter.fillRect(QRectF(x - 1, frame.place.top(), 2, frame.place.height()), colours::caution);
    const QRectF grip(x - 1.9 * unit, frame.place.bottom() - 2.2 * unit, 3.8 * unit, 1.6 * unit);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colours::caution);
    painter.drawRoundedRect(grip, 0.8 * unit, 0.8 * unit);
    painter.setPen(colours::stage);
    painter.setFont(fontOfHeight(frame.textUnit, true));
    painter.drawText(grip, Qt::AlignCenter,
                     differences.a.isEmpty() && differences.b.isEmpty() ? "A = B" : "A  B");
    drawDifferences(painter, frame, x, differences.a, Qt::AlignLeft);
    drawDifferences(painter, frame, x, differences.b, Qt::AlignRight);
}

void drawProbe(QPainter& painter, const TileFrame& frame, Point at)
{
    const double half = std::max(frame.pixelSide() / 2, 0.35 * frame.textUnit);
    const QPointF middle = frame.toScreen(at.x + 0.5, at.y + 0.5);
    painter.setBrush(Qt::NoBrush);
    for (const QPen& pen : {QPen(shade, 4), QPen(colours::accent, 2)}) {
        painter.setPen(pen);
        painter.drawRect(QRectF(middle - QPointF(half, half), middle + QPointF(half, half)));
    }
}

void drawRefusal(QPainter& painter, const TileFrame& frame, const QString& text)
{
    const int unit = frame.textUnit;
    painter.setFont(fontOfHeight(unit + 1));
    painter.setPen(colours::caution);
    painter.drawText(frame.place.adjusted(unit, unit, -unit, -unit), Qt::AlignCenter | Qt::TextWordWrap,
                     text);
}

} // namespace

QFont TileFrame::titleFont() const
{
    return fontOfHeight(textUnit + 1, true);
}

QString TileFrame::titleOf(const Result& result, const std::string& view) const
{
    const auto [step, declared] = result.chain.view(view);
    return QFontMetrics(titleFont())
        .elidedText(qt(step->detailedTitleOf(*declared)), Qt::ElideRight,
                    qRound(place.width()) - 3 * textUnit);
}

void TileMarks::draw(QPainter& painter, const TileFrame& frame, const Result& result, const std::string& view,
                     std::optional<Point> probe)
{
    const QString readouts = readoutsOf(result, view);
    if (probe || !readouts.isEmpty())
        drawHeader(painter, frame, frame.titleOf(result, view), readouts,
                   probe ? qt(valueAt(result, view, *probe)) : QString());

    painter.save();
    painter.setClipRect(frame.place);
    if (result.has(view) && hasPixelGrid(frame, result.picture(view)))
        drawPixelGrid(painter, frame, result.picture(view));
    if (const QString refusal = refusalOf(result, view); !refusal.isEmpty())
        drawRefusal(painter, frame, refusal);
    painter.setRenderHint(QPainter::Antialiasing);
    if (const auto [step, declared] = result.chain.view(view);
        declared->legend != nullptr && !step->isBypassed())
        drawLegend(painter, frame, *declared, step->settings);
    if (result.comparison && result.wiped(view) != nullptr)
        drawWipe(painter, frame, *result.comparison, differencesOf(result, view));
    if (probe)
        drawProbe(painter, frame, *probe);
    painter.restore();
}

void TileMarks::drawLegend(QPainter& painter, const TileFrame& frame, const View& view,
                           const Settings& settings)
{
    const Legend legend = view.legend(settings);
    const double unit = frame.textUnit;
    const int pixels = qRound(3.6 * unit * painter.device()->devicePixelRatioF());
    QImage& wheel = wheels_[&view];
    if (wheel.width() != pixels) {
        QImage image(pixels, pixels, QImage::Format_ARGB32);
        const float radius = static_cast<float>(pixels) / 2;
        for (int i = 0; i < pixels * pixels; ++i) {
            const QPoint at(i % pixels, i / pixels);
            const float x = (static_cast<float>(at.x()) + 0.5F) / radius - 1;
            const float y = (static_cast<float>(at.y()) + 0.5F) / radius - 1;
            const auto [b, g, r] = legend.colourAt(x, y);
            image.setPixel(at, qRgba(r, g, b, roundToByte(255 * radius * (1 - std::hypot(x, y)))));
        }
        wheel = image.convertToFormat(QImage::Format_ARGB32_Premultiplied);
    }
    const QRectF card(frame.place.right() - 5.3 * unit, frame.place.bottom() - 6.1 * unit, 4.8 * unit,
                      5.6 * unit);
    painter.setPen(Qt::NoPen);
    painter.setBrush(shade);
    painter.drawRoundedRect(card, 6, 6);
    painter.drawImage(QRectF(card.topLeft() + QPointF(0.6, 0.4) * unit, QSizeF(3.6, 3.6) * unit), wheel,
                      wheel.rect());
    painter.setPen(colours::text);
    painter.setFont(fontOfHeight(frame.textUnit - 1));
    painter.drawText(card.adjusted(0, 4 * unit, 0, 0), Qt::AlignCenter, qt(legend.caption));
}

} // namespace kernelcam
