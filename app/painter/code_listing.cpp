#include "painter/code_listing.h"
#include "painter/highlighter.h"
#include "painter/look.h"
#include <QAbstractTextDocumentLayout>
#include <QFontDatabase>
#include <QPainter>
#include <QTextDocument>

namespace kernelcam {

QImage drawListing(const std::string& code, const StageLayout& layout)
{
    QTextDocument document;
    document.setPlainText(qt(code));
    document.setDocumentMargin(layout.unit);
    Highlighter highlighter(&document);
    highlighter.rehighlight();
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    for (int pixels = layout.unit * 5 / 4; pixels >= layout.unit * 3 / 4; --pixels) {
        font.setPixelSize(pixels);
        document.setDefaultFont(font);
        if (document.size().width() <= layout.code.width() &&
            document.size().height() <= layout.code.height())
            break;
    }
    document.setTextWidth(layout.code.width());

    QImage image(layout.code.size() * layout.ratio, QImage::Format_RGB32);
    image.setDevicePixelRatio(layout.ratio);
    image.fill(colours::chrome);
    QPainter painter(&image);
    QAbstractTextDocumentLayout::PaintContext context;
    context.palette.setColor(QPalette::Text, colours::text);
    document.documentLayout()->draw(&painter, context);
    return image;
}

} // namespace kernelcam
