#pragma once

#include "look/icons.h"

#include <QComboBox>
#include <QLabel>
#include <QToolButton>

class QPushButton;

// Every part of the window makes these small pieces in the same way.
namespace kernelcam {

// Escapes text for menus and buttons, which would take '&' for a shortcut.
inline QString literalCaption(std::string_view text)
{
    return qt(text).replace("&", "&&");
}

// Tool tips guess at rich text, so they are given rich text that says exactly this.
inline QString literalTip(const QString& text)
{
    return text.isEmpty() ? text : "<p>" + text.toHtmlEscaped() + "</p>";
}

// Calls `show` now, and again at each signal for as long as the widget lives.
template <typename Model, typename Show>
void follow(Model& model, void (Model::*signal)(), QObject& widget, const Show& show)
{
    QObject::connect(&model, signal, &widget, show);
    show();
}

// This drop-down list ignores the wheel, so that scrolling the panel cannot change it as it passes under the
// pointer.
class List final : public QComboBox {
public:
    std::function<void()> beforePopup = [] {};

    void showPopup() override;

protected:
    void wheelEvent(QWheelEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;
};

// `role` is a name that the theme styles: "heading", "muted" or "caution".
QLabel* makeLabel(const QString& text = {}, const char* role = "");

// This is for a button's own action. The window's commands are in menus/actions.h.
QAction* makeAction(QWidget& owner, const char* name, const QString& text, const QKeySequence& keys,
                    const std::function<void()>& trigger);

// It is filled afresh each time that it opens.
QMenu* makeMenu(QWidget& owner, const char* name, const QString& title,
                const std::function<void(QMenu&)>& fill);
QAction* addTicked(QMenu& menu, const QString& text, bool isTicked, const std::function<void()>& trigger);

// None of these takes the focus from a click, so that Space still freezes the picture.
QToolButton* makeButton(QAction* action, const QIcon& icon);
QToolButton* makeMenuButton(QWidget& owner, const char* name, const QString& text, QMenu* menu);
QPushButton* makePushButton(const char* name, const QString& text, const std::function<void()>& trigger);
List* makeList(const char* name, const QString& accessibleName, int letters);

QLayout& makeColumn(QWidget& owner);
// These open a dialog and return at once. Their text is never read as markup.
void askForText(QWidget& window, const QString& title, const QString& question, const QString& initial,
                const std::function<void(const std::string&)>& onAnswer);
// `filter` is such as "Shows (*.toml)". A name that is typed without an ending gets its first.
void askForFile(QWidget& window, const QString& title, const QString& start, const QString& filter,
                bool saves, const std::function<void(const std::string&)>& onAnswer);
void askToConfirm(QWidget& window, const QString& question, const QString& verb,
                  const std::function<void()>& onYes);

void emptyMenu(QMenu& menu);

// Changes a control's look only when that changes, since each costs a repaint.
void setLook(QAction& action, Icon icon, const QString& text, QColor colour = colours::text);

// Removes and deletes all that a layout holds.
void clearLayout(QLayout& layout);

} // namespace kernelcam
