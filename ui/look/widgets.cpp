#include "look/widgets.h"

#include <QAction>
#include <QLayout>

namespace kernelcam {
namespace {

void caption(QAction& action, const QString& text)
{
    action.setText(text);
    const QString keys = action.shortcut().toString(QKeySequence::NativeText);
    action.setToolTip(keys.isEmpty() ? text : QString("%1 (%2)").arg(text, keys));
}

} // namespace

QLabel* makeLabel(const QString& text, const char* role)
{
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setObjectName(role);
    label->setText(text);
    return label;
}

QAction* makeAction(QWidget& window, const char* name, const QString& text, const QKeySequence& keys,
                    const std::function<void()>& trigger)
{
    auto* action = new QAction(&window);
    action->setObjectName(name);
    action->setShortcut(keys);
    caption(*action, text);
    window.addAction(action);
    QObject::connect(action, &QAction::triggered, &window, trigger);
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
