#include "painter/code_listing.h"
#include "painter/highlighter.h"
#include "painter/look.h"

#include <QFontDatabase>
#include <QPainter>
#include <QTextBlock>
#include <QTextDocument>
#include <QTextLayout>

namespace kernelcam {

QColor inkOf(CodeViewport::Remark::Kind kind)
{
    using Kind = CodeViewport::Remark::Kind;
    return kind == Kind::Error     ? QColor(255, 170, 170)
           : kind == Kind::Finding ? colours::caution
                                   : colours::faint;
}

QColor backgroundOf(CodeViewport::Remark::Kind kind)
{
    using Kind = CodeViewport::Remark::Kind;
    return kind == Kind::Error     ? QColor(84, 30, 36)
           : kind == Kind::Finding ? QColor(66, 52, 24)
                                   : Qt::transparent;
}

QImage drawListing(const std::string& code, const CodeViewport& viewport, const StageLayout& layout)
{
    QTextDocument document;
    document.setPlainText(qt(code).replace('\t', "    "));
    Highlighter highlighter(&document);
    highlighter.rehighlight();
    int columns = viewport.columns;
    for (QTextBlock block = document.begin(); viewport.lines == 0 && block.isValid(); block = block.next())
        columns = std::max(columns, block.length());
    const int lines = viewport.lines > 0 ? viewport.lines : document.blockCount();
    const int gutter = static_cast<int>(QString::number(std::max(document.blockCount(), 10)).size()) + 2;

    // The text is as large as it can be while it shows as many lines and columns as the editor does.
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    for (int pixels = 3 * layout.unit; pixels >= (viewport.lines > 0 ? 5 : layout.unit * 3 / 4); --pixels) {
        font.setPixelSize(pixels);
        const QFontMetricsF metrics(font);
        if (metrics.horizontalAdvance('0') * (gutter + columns) <= layout.code.width() &&
            metrics.lineSpacing() * lines <= layout.code.height() - layout.unit)
            break;
    }
    const QFontMetricsF metrics(font);
    const double letter = metrics.horizontalAdvance('0');

    QImage image(layout.code.size() * layout.ratio, QImage::Format_RGB32);
    image.setDevicePixelRatio(layout.ratio);
    image.fill(colours::chrome);
    QPainter painter(&image);
    QRectF row(0, layout.unit / 2.0, layout.code.width(), metrics.lineSpacing());
    for (QTextBlock block = document.findBlockByNumber(viewport.firstLine - 1);
         block.isValid() && block.blockNumber() + 1 < viewport.firstLine + lines; block = block.next()) {
        const auto remark =
            std::ranges::find(viewport.remarks, block.blockNumber() + 1, &CodeViewport::Remark::line);
        if (remark != viewport.remarks.end())
            painter.fillRect(row, backgroundOf(remark->kind));
        painter.setFont(font);
        painter.setPen(colours::faint);
        painter.drawText(QRectF(0, row.top(), (gutter - 1) * letter, row.height()), Qt::AlignRight,
                         QString::number(block.blockNumber() + 1));

        QTextLayout text(block.text(), font);
        text.setFormats(block.layout()->formats());
        text.beginLayout();
        const double width = text.createLine().horizontalAdvance();
        text.endLayout();
        const double left = (gutter - viewport.firstColumn) * letter;
        painter.setClipRect(row.adjusted(gutter * letter, 0, 0, 0));
        painter.setPen(colours::text);
        text.draw(&painter, {left, row.top()});
        if (remark != viewport.remarks.end()) {
            const QRectF room = row.adjusted(
                left + std::max(width, static_cast<double>(block.text().size()) * letter) + 3 * letter, 0, -4,
                0);
            painter.setFont(fontOfHeight(std::max(5, font.pixelSize() * 7 / 8)));
            painter.setPen(inkOf(remark->kind));
            painter.drawText(
                room, Qt::AlignVCenter,
                painter.fontMetrics().elidedText(qt(remark->text), Qt::ElideRight, qRound(room.width())));
        }
        painter.setClipping(false);
        row.translate(0, row.height());
    }
    return image;
}

} // namespace kernelcam
