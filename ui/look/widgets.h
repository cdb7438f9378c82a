#pragma once

#include "look/icons.h"

#include <QLabel>
#include <QToolButton>

class QComboBox;
class QPushButton;

// Small pieces that every part of the window makes the same way.
namespace kernelcam {

inline QString qt(std::string_view text)
{
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

// For menus and buttons, which would take '&' for a shortcut.
inline QString literalCaption(std::string_view text)
{
    return qt(text).replace("&", "&&");
}

// Tool tips guess at rich text, so they are given rich text that says exactly this.
inline QString literalTip(const QString& text)
{
    return text.isEmpty() ? text : "<p>" + text.toHtmlEscaped() + "</p>";
}

// `role` is a name that the theme styles: "heading", "muted" or "caution".
QLabel* makeLabel(const QString& text = {}, const char* role = "");

// The action also works from the keyboard while the button is hidden.
QAction* makeAction(QWidget& window, const char* name, const QString& text, const QKeySequence& keys,
                    const std::function<void()>& trigger);
QAction* makeToggle(QWidget& window, const char* name, const QString& text, const QKeySequence& keys,
                    const std::function<void(bool)>& trigger);

// None of these takes the focus from a click, so that Space still freezes the picture.
QToolButton* makeButton(QAction* action, const QIcon& icon);
QToolButton* makeMenuButton(QWidget& owner, const char* name, const QString& text, QMenu* menu);
QPushButton* makePushButton(const char* name, const QString& text, const std::function<void()>& trigger);
QComboBox* makeList(const char* name, const QString& accessibleName, int letters);

QLayout& makeColumn(QWidget& owner);
QFont fontOfHeight(int pixels, bool bold = false);
void emptyMenu(QMenu& menu);

// Changes a control's look only when that changes, since each costs a repaint.
void setLook(QAction& action, Icon icon, const QString& text, QColor colour = colours::text);

// Removes and deletes all that a layout holds.
void clearLayout(QLayout& layout);

} // namespace kernelcam
