#include "bars/tool_bar.h"

#include "look/widgets.h"
#include "menus/actions.h"

#include <QAction>
#include <QHBoxLayout>
#include <QToolButton>

namespace kernelcam {

QWidget* makeToolBar(const QWidget& window, QWidget* sourcePicker, QWidget* recordBar)
{
    auto* bar = new QWidget;
    auto* row = new QHBoxLayout(bar);
    const auto addButton = [&](Action action, Icon icon) {
        row->addWidget(makeButton(actionOf(window, action), makeIcon(icon)));
    };
    row->setContentsMargins(10, 2, 10, 4);
    row->setSpacing(4);
    row->addWidget(sourcePicker);
    addButton(Action::Pause, Icon::Pause);
    row->addSpacing(12);
    addButton(Action::Undo, Icon::Undo);
    addButton(Action::Redo, Icon::Redo);
    addButton(Action::Search, Icon::Search);
    row->addWidget(recordBar, 1);
    addButton(Action::Snapshot, Icon::Camera);
    row->addSpacing(12);
    addButton(Action::AddSlide, Icon::AddSlide);
    addButton(Action::FullScreen, Icon::FullScreen);
    addButton(Action::Panels, Icon::Panel);
    return bar;
}

} // namespace kernelcam
