#include "bars/workspace_bar.h"

#include "look/widgets.h"
#include "menus/actions.h"

#include <QAction>
#include <QHBoxLayout>

namespace kernelcam {

WorkspaceBar::WorkspaceBar(ChainEditor& editor, Arrangement& arrangement, StageModel& stage,
                           const Inspector& inspector, QAction* histogram, QAction* timing, QWidget& window)
    : inspector_(inspector), zoom_(new QToolButton)
{
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(10, 0, 10, 4);
    row->setSpacing(2);
    row->setSizeConstraint(QLayout::SetNoConstraint);
    for (const Workspace& workspace : allWorkspaces()) {
        if (workspace.tab.empty())
            continue;
        QAction* action = tabs_[&workspace] =
            makeMember(window, Action::Workspace, qt(workspace.tab),
                       Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + tabs_.size()),
                       [&editor, &workspace] { editor.visit(workspace); });
        action->setCheckable(true);
        QToolButton* tab = makeButton(action, {});
        tab->setObjectName("tab");
        row->addWidget(tab);
    }
    QToolButton* gallery = makeButton(actionOf(window, Action::Gallery), {});
    gallery->setObjectName("galleryButton");
    row->addWidget(gallery);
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
    follow(stage, &StageModel::changed, *this, [this] { showZoom(); });
    follow(arrangement, &Arrangement::changed, *this, [this, &arrangement] {
        for (const auto& [workspace, tab] : tabs_)
            tab->setChecked(workspace == &arrangement.workspace());
    });
}

void WorkspaceBar::showZoom()
{
    zoom_->setVisible(inspector_.zoom() > 1);
    zoom_->setText(QString("%1× · Fit").arg(inspector_.zoom(), 0, 'f', inspector_.zoom() < 10 ? 1 : 0));
}

} // namespace kernelcam
