#include "code/code_editor.h"
#include "look/widgets.h"
#include "painter/code_listing.h"
#include "painter/highlighter.h"
#include <QFontDatabase>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>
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

bool isControl(const QKeyEvent& event, Qt::Key key)
{
    return event.modifiers().testFlag(Qt::ControlModifier) && event.key() == key;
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
    connect(this, &QPlainTextEdit::cursorPositionChanged, this, [this] { viewport()->update(); });
    for (const QScrollBar* bar : {verticalScrollBar(), horizontalScrollBar()})
        connect(bar, &QScrollBar::valueChanged, this, [this] { onViewChange(); });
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

void CodeEditor::showRemarks(std::vector<CodeViewport::Remark> remarks)
{
    // A compiler may blame the line after the last.
    for (CodeViewport::Remark& remark : remarks)
        remark.line = std::min(remark.line, blockCount());
    if (remarks == remarks_)
        return;
    remarks_ = std::move(remarks);
    QList<QTextEdit::ExtraSelection> marks;
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        const CodeViewport::Remark* remark = remarkAt(block);
        if (remark == nullptr || remark->kind == CodeViewport::Remark::Kind::Figure)
            continue;
        QTextEdit::ExtraSelection& mark = marks.emplace_back();
        mark.cursor = QTextCursor(block);
        mark.format.setBackground(backgroundOf(remark->kind));
        mark.format.setProperty(QTextFormat::FullWidthSelection, true);
    }
    setExtraSelections(marks);
    viewport()->update();
    onViewChange();
}

const CodeViewport::Remark* CodeEditor::remarkAt(const QTextBlock& block) const
{
    const auto found = std::ranges::find(remarks_, block.blockNumber() + 1, &CodeViewport::Remark::line);
    return found == remarks_.end() ? nullptr : &*found;
}

CodeViewport CodeEditor::shownPart() const
{
    const QFontMetricsF metrics(font());
    const double letter = metrics.horizontalAdvance('0');
    return {firstVisibleBlock().blockNumber() + 1, qRound(horizontalScrollBar()->value() / letter),
            std::max(1, static_cast<int>(viewport()->height() / metrics.lineSpacing())),
            static_cast<int>(viewport()->width() / letter), remarks_};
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
            key.matches(QKeySequence::Save) || zoomStepOf(key) != 0 || isControl(key, Qt::Key_F) ||
            isControl(key, Qt::Key_H) || isControl(key, Qt::Key_Slash)) {
            event->accept();
            return true;
        }
    }
    // A remark is often too long for the room beside its line.
    if (event->type() == QEvent::ToolTip) {
        const QPoint at = static_cast<const QHelpEvent&>(*event).globalPos();
        const CodeViewport::Remark* remark =
            remarkAt(cursorForPosition(viewport()->mapFromGlobal(at)).block());
        QToolTip::showText(at, remark != nullptr ? literalTip(qt(remark->text)) : QString(), this);
        return true;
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
    } else if (isControl(*event, Qt::Key_F) || isControl(*event, Qt::Key_H)) {
        onFind();
    } else if (key != 0 && isControl(*event, Qt::Key_Slash)) {
        toggleComments();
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

std::vector<QTextBlock> CodeEditor::chosenLines() const
{
    const QTextCursor selection = textCursor();
    const int last = document()
                         ->findBlock(std::max(selection.selectionStart(), selection.selectionEnd() - 1))
                         .blockNumber();
    std::vector<QTextBlock> lines;
    for (QTextBlock block = document()->findBlock(selection.selectionStart());
         block.isValid() && block.blockNumber() <= last; block = block.next())
        lines.push_back(block);
    return lines;
}

void CodeEditor::shiftLines(bool inwards)
{
    QTextCursor selection = textCursor();
    selection.beginEditBlock();
    for (const QTextBlock& block : chosenLines()) {
        QTextCursor line(block);
        line.movePosition(QTextCursor::Right, QTextCursor::KeepAnchor,
                          inwards ? 0 : std::min(leadingSpaces(block.text()), indentWidth));
        line.insertText(QString(inwards ? indentWidth : 0, ' '));
    }
    selection.endEditBlock();
}

void CodeEditor::toggleComments()
{
    std::vector<QTextBlock> lines = chosenLines();
    std::erase_if(lines, [](const QTextBlock& block) { return block.text().trimmed().isEmpty(); });
    const bool areComments = std::ranges::all_of(
        lines, [](const QTextBlock& block) { return block.text().trimmed().startsWith("//"); });
    int indent = INT_MAX;
    for (const QTextBlock& block : lines)
        indent = std::min(indent, leadingSpaces(block.text()));
    QTextCursor selection = textCursor();
    selection.beginEditBlock();
    for (const QTextBlock& block : lines) {
        const int place = areComments ? static_cast<int>(block.text().indexOf("//")) : indent;
        QTextCursor line(block);
        line.setPosition(block.position() + place);
        line.movePosition(QTextCursor::Right, QTextCursor::KeepAnchor,
                          !areComments                          ? 0
                          : block.text().mid(place, 3) == "// " ? 3
                                                                : 2);
        line.insertText(areComments ? "" : "// ");
    }
    selection.endEditBlock();
}

void CodeEditor::paintMatchingBrackets(QPainter& painter) const
{
    const QString brackets = "()[]{}";
    const int after = textCursor().position();
    const int start = brackets.contains(document()->characterAt(after)) ? after : after - 1;
    const qsizetype kind = brackets.indexOf(document()->characterAt(start));
    if (kind < 0 || !hasFocus())
        return;
    int depth = 0;
    for (int place = start; place >= 0 && place < document()->characterCount();
         place += kind % 2 == 0 ? 1 : -1) {
        const QChar letter = document()->characterAt(place);
        depth += letter == brackets[kind] ? 1 : letter == brackets[kind ^ 1] ? -1 : 0;
        if (depth > 0)
            continue;
        painter.setPen(colours::accent);
        for (const int end : {start, place}) {
            QTextCursor cursor(document());
            cursor.setPosition(end);
            painter.drawRect(cursorRect(cursor).adjusted(0, 0, fontMetrics().horizontalAdvance('(') - 1, -1));
        }
        return;
    }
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
    paintMatchingBrackets(painter);
    for (QTextBlock block = firstVisibleBlock(); block.isValid() && !remarks_.empty(); block = block.next()) {
        if (const CodeViewport::Remark* remark = remarkAt(block)) {
            painter.setPen(inkOf(remark->kind));
            QRectF room = blockBoundingGeometry(block).translated(contentOffset());
            room.setLeft(room.left() + fontMetrics().horizontalAdvance(block.text() + "   "));
            room.setRight(viewport()->width() - 4);
            // A figure that is cut short says nothing, so it is shown only if it fits.
            if (remark->kind == CodeViewport::Remark::Kind::Figure &&
                painter.fontMetrics().horizontalAdvance(qt(remark->text)) > room.width())
                continue;
            painter.drawText(
                room, Qt::AlignVCenter,
                painter.fontMetrics().elidedText(qt(remark->text), Qt::ElideRight, qRound(room.width())));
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
    onViewChange();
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
        painter.setPen(remarkAt(block) != nullptr ? inkOf(remarkAt(block)->kind) : colours::faint);
        painter.drawText(QRectF(0, line.top(), gutter_->width() - 6, line.height()), Qt::AlignRight,
                         QString::number(block.blockNumber() + 1));
    }
}

} // namespace kernelcam
