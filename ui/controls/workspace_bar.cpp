#include "controls/workspace_bar.h"

#include "filters/registry.h"
#include "look/widgets.h"

#include <QAction>
#include <QHBoxLayout>

namespace kernelcam {

WorkspaceBar::WorkspaceBar(Arrangement& arrangement, const Inspector& inspector, QAction* histogram,
                           QAction* timing, QWidget& window)
    : arrangement_(arrangement), inspector_(inspector), zoom_(new QToolButton)
{
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(10, 0, 10, 4);
    row->setSpacing(2);
    row->setSizeConstraint(QLayout::SetNoConstraint);
    for (const Workspace& workspace : allWorkspaces()) {
        const auto number = static_cast<int>(tabs_.size());
        const QKeySequence keys =
            number < 9 ? Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + number) : QKeySequence();
        QAction* action = tabs_[&workspace] =
            makeToggle(window, "workspace", qt(workspace.title), keys, [this, &workspace](bool) {
                arrangement_.choose(workspace);
                refresh();
            });
        QToolButton* tab = makeButton(action, {});
        tab->setObjectName("tab");
        row->addWidget(tab);
    }
    row->addStretch();

    zoom_->setObjectName("zoom");
    zoom_->setAccessibleName(inspector.fitAction()->text());
    zoom_->setToolTip(inspector.fitAction()->toolTip());
    zoom_->setFocusPolicy(Qt::TabFocus);
    connect(zoom_, &QToolButton::clicked, inspector.fitAction(), &QAction::trigger);
    row->addWidget(zoom_);
    row->addWidget(makeButton(inspector.arithmeticAction(), makeIcon(Icon::Probe)));
    row->addWidget(makeButton(inspector.compareAction(), makeIcon(Icon::Compare)));
    row->addWidget(makeButton(histogram, makeIcon(Icon::Histogram)));
    row->addWidget(makeButton(timing, makeIcon(Icon::Timer)));
    setFixedHeight(row->sizeHint().height());
}

void WorkspaceBar::refresh()
{
    for (const auto& [workspace, tab] : tabs_)
        tab->setChecked(workspace == &arrangement_.workspace());
    zoom_->setVisible(inspector_.zoom() > 1);
    zoom_->setText(QString("%1× · Fit").arg(inspector_.zoom(), 0, 'f', inspector_.zoom() < 10 ? 1 : 0));
}

} // namespace kernelcam
