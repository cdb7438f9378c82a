#include "chain/default_chain.h"

#include "filters/registry.h"

namespace kernelcam {
namespace {

// The names of these steps, of their views and of their keys are reserved. A step that was added here could
// clash with one in a user's preset, so a new filter goes only into the registry.
std::vector<Step> builtInSteps()
{
    std::vector<Step> steps;
    const auto add = [&](std::initializer_list<const char*> filters) {
        for (const char* name : filters)
            steps.push_back({.name = name, .filter = &findFilter(name), .isBuiltIn = true});
    };
    add({"input", "blur", "sobel", "threshold", "canny", "kernel", "swap-rb", "median", "motion"});

    const Filter& motion = findFilter("motion");
    const Param* method = *std::ranges::find(motion.params, "motion.method", &Param::key);
    for (const auto& [choice, title] :
         {std::pair{"mog", "MOG"}, {"mog2", "MOG2"}, {"gmg", "GMG"}, {"fgd", "FGD"}}) {
        steps.push_back(
            {std::string("mask-") + choice, &motion, {}, true, Step::Following{"motion", method, title}});
        steps.back().settings.set(*method, std::string(choice));
    }
    add({"flow"});
    return steps;
}

} // namespace

Chain::Chain()
{
    static const Chain builtIn(builtInSteps());
    contents_ = builtIn.contents_;
}

const std::vector<Workspace>& allWorkspaces()
{
    static const std::vector<Workspace> workspaces{
        {"Edges", {"source", "grey", "blurred", "sobel"}},
        {"Gradients", {"blurred", "gradient-x", "gradient-y", "direction"}},
        {"Thresholds", {"source", "sobel", "threshold", "canny"}},
        {"Kernel", {"source", "grey", "kernel", "swap-rb"}},
        {"Motion", {"source", "mask", "foreground", "background", "overlay"}, "motion"},
        {"Methods", {"source", "mask-mog", "mask-mog2", "mask-gmg", "mask-fgd"}},
        {"Flow", {"source", "flow", "flow-arrows"}},
        {"Detect", {"source", "colour", "cleaned", "found"}, "colour-tracking"},
        {"Code", {"source", "mine"}, "code"},
        {"Match", {"source", "object", "object.points", "object.pairs"}, "match"},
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
    for (const Step& step : chain.steps()) {
        if (!step.isBuiltIn)
            views.push_back(step.name);
    }
    return views.size() > 1 ? views : defaultViews();
}

bool isReservedName(std::string_view name)
{
    const Chain builtIn;
    const auto startsKey = [name](const Control& control) {
        return std::string_view(control.key).substr(0, control.key.find('.')) == name;
    };
    return name == "version" || name == "views" || name == "gray" || builtIn.findView(name) ||
           std::ranges::any_of(builtIn.controls(), startsKey);
}

} // namespace kernelcam
