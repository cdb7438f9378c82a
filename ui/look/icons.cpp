#include "look/icons.h"

#include <QPainter>
#include <QPixmap>

#include <map>

namespace kernelcam {
namespace {

void drawStep(QPainter& painter)
{
    painter.drawPolygon(QPolygonF({{6, 6}, {14, 12}, {6, 18}}));
    painter.drawLine(18, 6, 18, 18);
}

void drawSolid(QPainter& painter, Icon icon)
{
    switch (icon) {
    case Icon::Play: painter.drawPolygon(QPolygonF({{7, 5}, {19, 12}, {7, 19}})); break;
    case Icon::Pause:
        painter.drawRect(7, 5, 2, 14);
        painter.drawRect(15, 5, 2, 14);
        break;
    case Icon::StepBack:
        painter.setTransform(QTransform(-1, 0, 0, 1, 24, 0), true);
        drawStep(painter);
        break;
    case Icon::StepForward: drawStep(painter); break;
    case Icon::Record: painter.drawEllipse(QPointF(12, 12), 6.5, 6.5); break;
    case Icon::Stop: painter.drawRect(6, 6, 12, 12); break;
    default: break;
    }
}

void drawOutline(QPainter& painter, Icon icon)
{
    constexpr int degree = 16;
    switch (icon) {
    case Icon::Loop:
        painter.drawPolyline(QPolygonF({{4, 12}, {4, 7}, {19, 7}, {16, 4}}));
        painter.drawPolyline(QPolygonF({{20, 12}, {20, 17}, {5, 17}, {8, 20}}));
        break;
    case Icon::Camera:
        painter.drawPolygon(
            QPolygonF({{3, 8}, {7, 8}, {9, 5}, {15, 5}, {17, 8}, {21, 8}, {21, 19}, {3, 19}}));
        painter.drawEllipse(QPointF(12, 13), 3, 3);
        break;
    case Icon::Folder:
        painter.drawPolygon(QPolygonF({{3, 5}, {9, 5}, {12, 8}, {21, 8}, {21, 19}, {3, 19}}));
        break;
    case Icon::Panel:
        painter.drawRoundedRect(3, 5, 18, 14, 2, 2);
        painter.drawLine(15, 5, 15, 19);
        break;
    case Icon::Reset:
        painter.drawArc(5, 5, 14, 14, 200 * degree, 305 * degree);
        painter.drawPolyline(QPolygonF({{5, 4}, {5, 9}, {10, 9}}));
        break;
    case Icon::More:
        for (const int x : {5, 12, 19})
            painter.drawEllipse(QPointF(x, 12), 0.8, 0.8);
        break;
    case Icon::Up: painter.drawPolyline(QPolygonF({{6, 11}, {12, 5}, {12, 19}, {12, 5}, {18, 11}})); break;
    case Icon::Down: painter.drawPolyline(QPolygonF({{6, 13}, {12, 19}, {12, 5}, {12, 19}, {18, 13}})); break;
    case Icon::Muted: painter.drawLine(4, 3, 20, 21); [[fallthrough]];
    case Icon::Microphone:
        painter.drawRoundedRect(9, 3, 6, 11, 3, 3);
        painter.drawArc(5, 4, 14, 14, 180 * degree, 180 * degree);
        painter.drawLine(12, 18, 12, 21);
        break;
    case Icon::AddSlide:
        painter.drawRoundedRect(3, 5, 18, 14, 2, 2);
        painter.drawLines(QList<QLine>{{12, 9, 12, 15}, {9, 12, 15, 12}});
        break;
    case Icon::Close:
        painter.drawLine(7, 7, 17, 17);
        painter.drawLine(17, 7, 7, 17);
        break;
    case Icon::Redo: painter.setTransform(QTransform(-1, 0, 0, 1, 24, 0), true); [[fallthrough]];
    case Icon::Undo:
        painter.drawPolyline(QPolygonF({{8, 5}, {4, 9}, {8, 13}}));
        painter.drawLine(4, 9, 15, 9);
        painter.drawArc(10, 9, 10, 10, -90 * degree, 180 * degree);
        painter.drawLine(15, 19, 10, 19);
        break;
    case Icon::Probe:
        painter.drawRect(8, 8, 8, 8);
        painter.drawLines(QList<QLine>{{12, 3, 12, 8}, {12, 16, 12, 21}, {3, 12, 8, 12}, {16, 12, 21, 12}});
        break;
    case Icon::Compare:
        painter.drawRoundedRect(3, 6, 18, 12, 2, 2);
        painter.drawLine(12, 3, 12, 21);
        painter.fillRect(4, 7, 8, 10, painter.pen().color());
        break;
    case Icon::Histogram:
        painter.drawLines(
            QList<QLine>{{4, 19, 4, 15}, {8, 19, 8, 8}, {12, 19, 12, 5}, {16, 19, 16, 11}, {20, 19, 20, 16}});
        break;
    case Icon::Timer:
        painter.drawEllipse(QPointF(12, 13.5), 7, 7);
        painter.drawLines(QList<QLine>{{10, 3, 14, 3}, {12, 13, 15, 10}});
        break;
    case Icon::Search:
        painter.drawEllipse(QPointF(10.5, 10.5), 6, 6);
        painter.drawLine(15, 15, 20, 20);
        break;
    case Icon::Paste:
        painter.drawRoundedRect(5, 5, 14, 16, 2, 2);
        painter.drawRect(9, 3, 6, 4);
        break;
    case Icon::FullScreen:
        for (int corner = 0; corner < 4; ++corner) {
            painter.drawPolyline(QPolygonF({{4, 9}, {4, 4}, {9, 4}}));
            painter.setTransform(QTransform(0, 1, -1, 0, 24, 0), true);
        }
        break;
    default: break;
    }
}

QPixmap drawIcon(Icon icon, QColor colour)
{
    constexpr int grid = 24;
    constexpr int scale = 4;
    QPixmap pixmap(grid * scale, grid * scale);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.scale(scale, scale);
    painter.setPen(QPen(colour, 2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    drawOutline(painter, icon);
    painter.setBrush(colour);
    drawSolid(painter, icon);
    painter.end();
    return pixmap;
}

} // namespace

QIcon makeIcon(Icon icon, QColor colour)
{
    // Each is drawn once, as Qt 6.4's pixmap cache keeps a key for every icon that it has ever scaled.
    static std::map<std::pair<Icon, QRgb>, QIcon> drawn;
    QIcon& kept = drawn[{icon, colour.rgba()}];
    if (kept.isNull())
        kept = drawIcon(icon, colour);
    return kept;
}

} // namespace kernelcam
