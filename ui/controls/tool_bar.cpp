#include "controls/tool_bar.h"

#include "look/widgets.h"

#include <QAction>
#include <QHBoxLayout>
#include <QToolButton>

namespace kernelcam {

QWidget* makeToolBar(const QWidget& window, QWidget* sourcePicker, QWidget* recordBar)
{
    auto* bar = new QWidget;
    auto* row = new QHBoxLayout(bar);
    const auto addButton = [&](const char* action, Icon icon) {
        row->addWidget(makeButton(window.findChild<QAction*>(action), makeIcon(icon)));
    };
    row->setContentsMargins(10, 2, 10, 4);
    row->setSpacing(4);
    row->addWidget(sourcePicker);
    addButton("pause", Icon::Pause);
    row->addSpacing(12);
    addButton("undo", Icon::Undo);
    addButton("redo", Icon::Redo);
    row->addWidget(recordBar, 1);
    addButton("snapshot", Icon::Camera);
    row->addSpacing(12);
    addButton("addSlide", Icon::AddSlide);
    addButton("fullScreen", Icon::FullScreen);
    addButton("panels", Icon::Panel);
    return bar;
}

} // namespace kernelcam
