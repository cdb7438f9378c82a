#include "code/find_bar.h"
#include "look/widgets.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <qevent.h>

namespace kernelcam {

FindBar::FindBar(QPlainTextEdit& editor)
    : editor_(editor), wanted_(new QLineEdit), replacement_(new QLineEdit), outcome_(makeLabel({}, "muted"))
{
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    for (const auto& [box, name, hint] :
         {std::tuple{wanted_, "findText", "Find"}, {replacement_, "replaceText", "Replace with"}}) {
        box->setObjectName(name);
        box->setAccessibleName(hint);
        box->setPlaceholderText(hint);
        box->installEventFilter(this);
        row->addWidget(box, 1);
    }
    row->addWidget(makePushButton("replaceOne", "Replace", [this] { replaceOne(); }));
    row->addWidget(makePushButton("replaceAll", "All", [this] { replaceAll(); }));
    row->addWidget(outcome_);
    // What has been found so far may be the start of what is being typed.
    connect(wanted_, &QLineEdit::textEdited, this, [this] {
        QTextCursor cursor = editor_.textCursor();
        cursor.setPosition(cursor.selectionStart());
        editor_.setTextCursor(cursor);
        findNext(false);
    });
    hide();
}

void FindBar::open()
{
    if (const QString chosen = editor_.textCursor().selectedText();
        !chosen.isEmpty() && !chosen.contains(QChar::ParagraphSeparator))
        wanted_->setText(chosen);
    show();
    wanted_->selectAll();
    wanted_->setFocus();
}

bool FindBar::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress)
        return false;
    const auto& key = static_cast<const QKeyEvent&>(*event);
    if (key.key() != Qt::Key_Escape && key.key() != Qt::Key_Return && key.key() != Qt::Key_Enter)
        return false;
    event->accept();
    if (event->type() == QEvent::ShortcutOverride)
        return true;
    if (key.key() == Qt::Key_Escape) {
        editor_.setFocus();
        hide();
    } else if (watched == replacement_) {
        replaceOne();
    } else {
        findNext(key.modifiers().testFlag(Qt::ShiftModifier));
    }
    return true;
}

// The search goes round from one end of the text to the other.
bool FindBar::findNext(bool backwards)
{
    const auto flags = QTextDocument::FindCaseSensitively |
                       (backwards ? QTextDocument::FindBackward : QTextDocument::FindFlags());
    const QTextDocument& text = *editor_.document();
    QTextCursor found = text.find(wanted_->text(), editor_.textCursor(), flags);
    if (found.isNull())
        found = text.find(wanted_->text(), backwards ? text.characterCount() - 1 : 0, flags);
    outcome_->setText(found.isNull() && !wanted_->text().isEmpty() ? "Not found" : "");
    if (!found.isNull())
        editor_.setTextCursor(found);
    return !found.isNull();
}

void FindBar::replaceOne()
{
    if (!editor_.isReadOnly() && !wanted_->text().isEmpty() &&
        editor_.textCursor().selectedText() == wanted_->text())
        editor_.textCursor().insertText(replacement_->text());
    findNext(false);
}

void FindBar::replaceAll()
{
    int count = 0;
    QTextCursor whole(editor_.document());
    whole.beginEditBlock();
    for (QTextCursor found(editor_.document());
         !editor_.isReadOnly() &&
         !(found = editor_.document()->find(wanted_->text(), found, QTextDocument::FindCaseSensitively))
              .isNull();
         ++count)
        found.insertText(replacement_->text());
    whole.endEditBlock();
    outcome_->setText(QString("%1 replaced").arg(count));
}

} // namespace kernelcam
