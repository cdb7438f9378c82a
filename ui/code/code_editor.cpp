#include "code/code_editor.h"
#include "look/widgets.h"
#include "painter/highlighter.h"
#include <QFontDatabase>
#include <QPainter>
#include <QScrollBar>
#include <QTextBlock>
#include <qevent.h>

namespace kernelcam {

namespace {

constexpr int indentWidth = 4;

int zoomStepOf(const QKeyEvent& key)
{
    if (!key.modifiers().testFlag(Qt::ControlModifier))
        return 0;
    return key.key() == Qt::Key_Plus || key.key() == Qt::Key_Equal ? 1 : key.key() == Qt::Key_Minus ? -1 : 0;
}

int leadingSpaces(const QString& line)
{
    return static_cast<int>(std::ranges::find_if(line, [](QChar letter) { return letter != ' '; }) -
                            line.begin());
}

} // namespace

CodeEditor::CodeEditor() : gutter_(new QWidget(this))
{
    setObjectName("codeEditor");
    setAccessibleName("The kernel's code");
    setFrameShape(QFrame::NoFrame);
    setLineWrapMode(NoWrap);
    setAcceptDrops(false); // The window opens a file that is dropped here.
    new Highlighter(document());
    gutter_->installEventFilter(this);
    connect(this, &QPlainTextEdit::blockCountChanged, this, &CodeEditor::placeGutter);
    connect(this, &QPlainTextEdit::updateRequest, gutter_, [this] { gutter_->update(); });
}

void CodeEditor::showText(const QString& text, bool startsAfresh)
{
    if (startsAfresh) {
        setPlainText(text);
    } else if (text != toPlainText()) {
        const int place = textCursor().position();
        const int scrolled = verticalScrollBar()->value();
        QTextCursor all(document());
        all.select(QTextCursor::Document);
        all.insertText(text);
        all.setPosition(std::min(place, all.position()));
        setTextCursor(all);
        verticalScrollBar()->setValue(scrolled);
    }
}

void CodeEditor::showErrors(const Diagnostics& errors)
{
    if (std::exchange(errors_, errors) == errors)
        return;
    QList<QTextEdit::ExtraSelection> marks;
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        if (errorAt(block) == nullptr)
            continue;
        QTextEdit::ExtraSelection& mark = marks.emplace_back();
        mark.cursor = QTextCursor(block);
        mark.format.setBackground(QColor(84, 30, 36));
        mark.format.setProperty(QTextFormat::FullWidthSelection, true);
    }
    setExtraSelections(marks);
    viewport()->update();
}

// A compiler may blame the line after the last.
const Diagnostic* CodeEditor::errorAt(const QTextBlock& block) const
{
    const auto found = std::ranges::find(errors_, block.blockNumber() + 1, [this](const Diagnostic& error) {
        return std::min(error.line, blockCount());
    });
    return found == errors_.end() ? nullptr : &*found;
}

void CodeEditor::setFontSize(int pixels)
{
    if (font().pixelSize() == pixels)
        return;
    QFont code = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    code.setPixelSize(pixels);
    setFont(code);
    setTabStopDistance(QFontMetricsF(code).horizontalAdvance(' ') * indentWidth);
    placeGutter();
}

void CodeEditor::goToLine(int line)
{
    QTextCursor cursor(document()->findBlockByNumber(std::clamp(line, 1, blockCount()) - 1));
    cursor.movePosition(QTextCursor::EndOfBlock);
    setTextCursor(cursor);
    setFocus();
}

// These keys mean something else in the rest of the window.
bool CodeEditor::event(QEvent* event)
{
    if (event->type() == QEvent::ShortcutOverride) {
        if (const auto& key = static_cast<const QKeyEvent&>(*event);
            key.matches(QKeySequence::Save) || zoomStepOf(key) != 0) {
            event->accept();
            return true;
        }
    }
    return QPlainTextEdit::event(event);
}

void CodeEditor::keyPressEvent(QKeyEvent* event)
{
    QTextCursor cursor = textCursor();
    const QString before = cursor.block().text().left(cursor.positionInBlock());
    const int key = isReadOnly() ? 0 : event->key();
    if (event->matches(QKeySequence::Save)) {
        onSave();
    } else if (zoomStepOf(*event) != 0) {
        onZoom(zoomStepOf(*event));
    } else if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        cursor.insertText(
            '\n' + QString(leadingSpaces(before) + (before.trimmed().endsWith('{') ? indentWidth : 0), ' '));
        ensureCursorVisible();
    } else if (key == Qt::Key_Backtab || (key == Qt::Key_Tab && cursor.hasSelection())) {
        shiftLines(key == Qt::Key_Tab);
    } else if (key == Qt::Key_Tab) {
        cursor.insertText(QString(indentWidth - before.size() % indentWidth, ' '));
    } else {
        if (event->text() == "}" && key != 0 && !cursor.hasSelection() && before.trimmed().isEmpty())
            shiftLines(false);
        QPlainTextEdit::keyPressEvent(event);
    }
}

void CodeEditor::shiftLines(bool inwards)
{
    QTextCursor selection = textCursor();
    const int last = document()
                         ->findBlock(std::max(selection.selectionStart(), selection.selectionEnd() - 1))
                         .blockNumber();
    selection.beginEditBlock();
    for (QTextBlock block = document()->findBlock(selection.selectionStart());
         block.isValid() && block.blockNumber() <= last; block = block.next()) {
        QTextCursor line(block);
        line.movePosition(QTextCursor::Right, QTextCursor::KeepAnchor,
                          inwards ? 0 : std::min(leadingSpaces(block.text()), indentWidth));
        line.insertText(QString(inwards ? indentWidth : 0, ' '));
    }
    selection.endEditBlock();
}

void CodeEditor::wheelEvent(QWheelEvent* event)
{
    if (!event->modifiers().testFlag(Qt::ControlModifier))
        QPlainTextEdit::wheelEvent(event);
    else if (event->angleDelta().y() != 0)
        onZoom(event->angleDelta().y() > 0 ? 1 : -1);
}

void CodeEditor::paintEvent(QPaintEvent* event)
{
    QPlainTextEdit::paintEvent(event);
    QPainter painter(viewport());
    painter.setFont(fontOfHeight(std::max(11, font().pixelSize() * 7 / 8)));
    painter.setPen(QColor(255, 170, 170));
    for (QTextBlock block = firstVisibleBlock(); block.isValid() && !errors_.empty(); block = block.next()) {
        if (const Diagnostic* error = errorAt(block)) {
            QRectF room = blockBoundingGeometry(block).translated(contentOffset());
            room.setLeft(room.left() + fontMetrics().horizontalAdvance(block.text() + "   "));
            room.setRight(viewport()->width() - 4);
            painter.drawText(
                room, Qt::AlignVCenter,
                painter.fontMetrics().elidedText(qt(error->message), Qt::ElideRight, qRound(room.width())));
        }
    }
}

void CodeEditor::resizeEvent(QResizeEvent* event)
{
    QPlainTextEdit::resizeEvent(event);
    placeGutter();
}

void CodeEditor::placeGutter()
{
    const int width = fontMetrics().horizontalAdvance(QString::number(std::max(blockCount(), 10)) + ' ') + 6;
    setViewportMargins(width, 0, 0, 0);
    gutter_->setGeometry(0, 0, width, viewport()->height());
}

bool CodeEditor::eventFilter(QObject* watched, QEvent* event)
{
    if (watched == gutter_ && event->type() == QEvent::Paint)
        paintGutter();
    return QPlainTextEdit::eventFilter(watched, event);
}

void CodeEditor::paintGutter()
{
    QPainter painter(gutter_);
    painter.setFont(font());
    for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
        const QRectF line = blockBoundingGeometry(block).translated(contentOffset());
        if (line.top() > gutter_->height())
            break;
        painter.setPen(errorAt(block) != nullptr ? colours::recording : colours::faint);
        painter.drawText(QRectF(0, line.top(), gutter_->width() - 6, line.height()), Qt::AlignRight,
                         QString::number(block.blockNumber() + 1));
    }
}

} // namespace kernelcam
