#pragma once

#include "document/arrangement.h"
#include "document/chain_editor.h"
#include "stage/inspector.h"
#include "studio/stage_model.h"

class QToolButton;

namespace kernelcam {

// Has a tab for each workspace, and the tools for looking closely.
class WorkspaceBar final : public QWidget {
public:
    WorkspaceBar(ChainEditor& editor, Arrangement& arrangement, StageModel& stage, const Inspector& inspector,
                 QAction* histogram, QAction* timing, QWidget& window);

private:
    void showZoom();

    const Inspector& inspector_;
    std::map<const Workspace*, QAction*> tabs_;
    QToolButton* zoom_;
};

} // namespace kernelcam
