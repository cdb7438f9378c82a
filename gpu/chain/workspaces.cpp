#include "chain/workspaces.h"

namespace kernelcam {

const std::vector<Workspace>& allWorkspaces()
{
    static const std::vector<Workspace> workspaces{
        {"Edges", {"source", "grey", "blurred", "sobel"}},
        {"Gradients", {"blurred", "gradient-x", "gradient-y", "direction"}},
        {"Thresholds", {"source", "sobel", "threshold", "canny"}},
        {"Kernel", {"source", "grey", "kernel", "swap-rb"}},
        {"Motion", {"source", "mask", "foreground", "background", "overlay"}, "motion"},
        {"Methods", {"source", "mask-mog", "mask-mog2", "mask-gmg", "mask-fgd"}},
        {"Flow", {"source", "flow", "flow-arrows"}, {}, "scene:flow"},
        {"Detect", {"source", "colour", "cleaned", "found"}, "colour-tracking", "scene:motion"},
        {"Code", {"source", "mine"}, "code"},
        {"Match", {"source", "object", "object.points", "object.pairs"}, "match", "scene:match"},
    };
    return workspaces;
}

const Views& defaultViews()
{
    return allWorkspaces().front().views;
}

Views usualViews(const Chain& chain)
{
    Views views{chain.frameStep().mainView()};
    for (const Step& step : chain.addedSteps())
        views.push_back(step.name);
    return views.size() > 1 ? views : defaultViews();
}

} // namespace kernelcam
