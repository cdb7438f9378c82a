#pragma once

#include "stage/inspector.h"
#include "studio/studio.h"

class QToolButton;

namespace kernelcam {

// Has a tab for each workspace, and the tools for looking closely.
class WorkspaceBar final : public QWidget {
public:
    WorkspaceBar(Studio& studio, const Inspector& inspector, QAction* histogram, QAction* timing,
                 QWidget& window);

private:
    void showZoom();

    const Inspector& inspector_;
    std::map<const Workspace*, QAction*> tabs_;
    QToolButton* zoom_;
};

} // namespace kernelcam
