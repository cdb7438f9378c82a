#pragma once

#include "stage/inspector.h"
#include "studio/arrangement.h"

class QToolButton;

namespace kernelcam {

// A tab for each workspace, and the tools for looking closely.
class WorkspaceBar final : public QWidget {
public:
    WorkspaceBar(Arrangement& arrangement, const Inspector& inspector, QAction* histogram, QAction* timing,
                 QWidget& window);

    void refresh();

private:
    Arrangement& arrangement_;
    const Inspector& inspector_;
    std::map<const Workspace*, QAction*> tabs_;
    QToolButton* zoom_;
};

} // namespace kernelcam
