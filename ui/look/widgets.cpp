#include "look/widgets.h"

#include "look/theme.h"

#include <QAbstractItemView>
#include <QAction>
#include <QFileDialog>
#include <QInputDialog>
#include <QLayout>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>
#include <QStyledItemDelegate>
#include <QWheelEvent>

namespace kernelcam {
namespace {

void caption(QAction& action, const QString& text)
{
    action.setText(text);
    const QString keys = action.shortcut().toString(QKeySequence::NativeText);
    action.setToolTip(keys.isEmpty() ? text : QString("%1 (%2)").arg(text, keys));
}

} // namespace

void List::showPopup()
{
    beforePopup();
    view()->setMinimumWidth(std::min(view()->sizeHintForColumn(0) + 30, 700));
    view()->installEventFilter(this);
    QComboBox::showPopup();
}

// Esc closes an open list, and must not reach the window's own Esc as well.
bool List::eventFilter(QObject* /*watched*/, QEvent* event)
{
    const bool isKey = event->type() == QEvent::ShortcutOverride || event->type() == QEvent::KeyPress;
    if (!isKey || static_cast<QKeyEvent*>(event)->key() != Qt::Key_Escape)
        return false;
    event->accept();
    if (event->type() == QEvent::KeyPress)
        hidePopup();
    return true;
}

void List::wheelEvent(QWheelEvent* event)
{
    event->ignore();
}

QLabel* makeLabel(const QString& text, const char* role)
{
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setObjectName(role);
    label->setText(text);
    return label;
}

QAction* makeAction(QWidget& owner, const char* name, const QString& text, const QKeySequence& keys,
                    const std::function<void()>& trigger)
{
    auto* action = new QAction(&owner);
    action->setObjectName(name);
    action->setShortcut(keys);
    action->setAutoRepeat(false);
    caption(*action, text);
    owner.addAction(action);
    QObject::connect(action, &QAction::triggered, &owner, trigger);
    return action;
}

void askForFile(QWidget& window, const QString& title, const QString& start, const QString& filter,
                bool saves, const std::function<void(const std::string&)>& onAnswer)
{
    auto* dialog = new QFileDialog(&window, title, start, filter);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(saves ? QFileDialog::AcceptSave : QFileDialog::AcceptOpen);
    dialog->setFileMode(saves ? QFileDialog::AnyFile : QFileDialog::ExistingFile);
    dialog->setDefaultSuffix(filter.section("*.", 1).chopped(filter.isEmpty() ? 0 : 1).section(' ', 0, 0));
    QObject::connect(dialog, &QFileDialog::fileSelected, &window,
                     [onAnswer](const QString& name) { onAnswer(name.toStdString()); });
    dialog->open();
}

QMenu* makeMenu(QWidget& owner, const char* name, const QString& title,
                const std::function<void(QMenu&)>& fill)
{
    auto* menu = new QMenu(title, &owner);
    menu->setObjectName(name);
    QObject::connect(menu, &QMenu::aboutToShow, menu, [menu, fill] {
        emptyMenu(*menu);
        fill(*menu);
    });
    return menu;
}

QAction* addTicked(QMenu& menu, const QString& text, bool isTicked, const std::function<void()>& trigger)
{
    QAction* action = menu.addAction(text, trigger);
    action->setCheckable(true);
    action->setChecked(isTicked);
    return action;
}

QToolButton* makeButton(QAction* action, const QIcon& icon)
{
    action->setIcon(icon);
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setIconSize({20, 20});
    button->setFocusPolicy(Qt::TabFocus);
    return button;
}

List* makeList(const char* name, const QString& accessibleName, int letters)
{
    auto* list = new List;
    avoidStyleSheetLeak(*list);
    list->setObjectName(name);
    list->setAccessibleName(accessibleName);
    list->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    list->setMinimumContentsLength(letters);
    list->setMaxVisibleItems(20);
    list->setItemDelegate(new QStyledItemDelegate(list)); // Qt's own delegate ignores the theme.
    list->setFocusPolicy(Qt::TabFocus);
    return list;
}

QToolButton* makeMenuButton(QWidget& owner, const char* name, const QString& text, QMenu* menu)
{
    QToolButton* button = makeButton(makeAction(owner, name, text, {}, [] {}), makeIcon(Icon::More));
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    return button;
}

QPushButton* makePushButton(const char* name, const QString& text, const std::function<void()>& trigger)
{
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    button->setFocusPolicy(Qt::TabFocus);
    QObject::connect(button, &QPushButton::clicked, button, trigger);
    return button;
}

QLayout& makeColumn(QWidget& owner)
{
    auto* column = new QVBoxLayout(&owner);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(6);
    return *column;
}

void askForText(QWidget& window, const QString& title, const QString& question, const QString& initial,
                const std::function<void(const std::string&)>& onAnswer)
{
    auto* dialog = new QInputDialog(&window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    dialog->setLabelText(literalTip(question));
    dialog->setTextValue(initial);
    QObject::connect(dialog, &QInputDialog::textValueSelected, &window,
                     [onAnswer](const QString& text) { onAnswer(text.trimmed().toStdString()); });
    dialog->open();
}

void askToConfirm(QWidget& window, const QString& question, const QString& verb,
                  const std::function<void()>& onYes)
{
    auto* box = new QMessageBox(QMessageBox::NoIcon, verb, question, QMessageBox::Cancel, &window);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    QObject::connect(box->addButton(verb, QMessageBox::AcceptRole), &QPushButton::clicked, &window, onYes);
    box->open();
}

void emptyMenu(QMenu& menu)
{
    qDeleteAll(menu.findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
    menu.clear();
}

void setLook(QAction& action, Icon icon, const QString& text, QColor colour)
{
    if (action.text() == text)
        return;
    caption(action, text);
    action.setIcon(makeIcon(icon, colour));
}

void clearLayout(QLayout& layout)
{
    while (const QLayoutItem* item = layout.takeAt(0)) {
        delete item->widget();
        delete item;
    }
}

} // namespace kernelcam
