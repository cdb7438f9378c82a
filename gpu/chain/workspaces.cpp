#include "chain/workspaces.h"

namespace kernelcam {

const std::vector<Workspace>& allWorkspaces()
{
    static const std::vector<Workspace> workspaces{
        {"Edges", {"source", "grey", "blurred", "sobel"}, "classic", {}, {}, "See edges"},
        {"Looks",
         {"look"},
         "background-blur",
         "scene:person",
         "Set the blur to taste, and then use this picture in your calls.",
         "Blur background"},
        {"Detect",
         {"source", "colour", "cleaned", "found"},
         "colour-tracking",
         "scene:counters",
         "Click a thing in the source, to count all that have its colour.",
         "Count things"},
        {"People",
         {"walkers", "gate"},
         "gate",
         "scene:motion",
         "Drag the ends of the line to where people pass.",
         "Count people"},
        {"Motion",
         {"source", "mask", "foreground", "background", "overlay"},
         "motion",
         "scene:motion",
         "Keep the camera still, and move something in front of it.",
         "Find motion"},
        {"Code",
         {"source", "mine"},
         "code",
         {},
         "Change the kernel, or paste one of your own over it.",
         "Write a kernel"},
        {"Gradients",
         {"blurred", "gradient-x", "gradient-y", "direction"},
         "gradients",
         {},
         "Press P and click a pixel, to see how its slope is worked out."},
        {"Thresholds",
         {"source", "sobel", "threshold", "canny"},
         "thresholds",
         {},
         "Drag the level on the histogram."},
        {"Kernel",
         {"source", "grey", "kernel", "swap-rb"},
         "convolution",
         {},
         "Choose some weights in the panel, or type your own."},
        {"Methods",
         {"source", "mask-mog", "mask-mog2", "mask-gmg", "mask-fgd"},
         "motion-methods",
         "scene:motion",
         "Give the four methods a few seconds to learn, and compare their masks."},
        {"Flow",
         {"source", "flow", "flow-arrows"},
         "flow",
         "scene:flow",
         "Move something: its colour says which way it goes, and how fast."},
        {"Match",
         {"source", "object", "object.points", "object.pairs"},
         "match",
         "scene:match",
         "Hold up something flat, and click “Use as reference”."},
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
