#include "engine/planner.h"

#include "filters/registry.h"

namespace kernelcam {
namespace {

// Works backwards from the wanted views, adding each pass after those whose views it reads.
class Planner {
public:
    Planner(Plan& plan, const Chain& chain, bool isPinned) : plan_(plan), chain_(chain), isPinned_(isPinned)
    {
    }

    int planeOf(const std::string& view)
    {
        const Port port = chain_.view(view);
        return planeOf(*port.step, *port.view);
    }

private:
    int planeOf(const Step& step, const View& view)
    {
        if (step.isBypassed() && view.isPicture())
            return planeOf(step.mainInput());
        return plan_.nodes[nodeOf(step, step.filter->passThatMakes(view))].planeOf(view);
    }

    std::size_t nodeOf(const Step& step, const PassInfo& pass)
    {
        for (std::size_t index = 0; index < plan_.nodes.size(); ++index) {
            const Plan::Node& node = plan_.nodes[index];
            const bool servesThisChain = isPinned_ ? node.isPinned || node.isShared : true;
            if (node.pass == &pass && node.step == step.name && servesThisChain)
                return index;
        }
        Plan::Node node{&pass, step.name, titleOf(step, pass), step.settings};
        for (const Operand& operand : pass.reads)
            node.inputs.push_back(inputOf(step, operand));
        if (pass.reads.empty())
            node.inputs = {Plan::framePlane};
        else
            node.readsView = chain_.view(step.mainInput()).view;
        return add(std::move(node), step.filter->declaredParams(step.settings));
    }

    int inputOf(const Step& step, const Operand& operand)
    {
        const int plane = planeOf(chain_.viewRead(step, operand));
        const PixelFormat format = formatAs(operand, plan_.planes[plane].format);
        if (plan_.planes[plane].format == format)
            return plane;

        // Steps that read the same view in the same form share one conversion.
        const PassInfo& conversion = conversionTo(format);
        for (const Plan::Node& node : plan_.nodes) {
            if (node.pass == &conversion && node.inputs.front() == plane)
                return node.outputs.front().plane;
        }
        return plan_.nodes[add({&conversion, step.name, std::string(conversion.title), {}, {plane}})]
            .outputs.front()
            .plane;
    }

    // A pass of the pinned chain is not added if the other chain has the very same one.
    std::size_t add(Plan::Node node, const std::vector<const Param*>& declared = {})
    {
        const auto isSame = [&](const Plan::Node& other) {
            const auto agree = [&](const Param* param) {
                return node.settings.value(*param) == other.settings.value(*param);
            };
            return other.pass == node.pass && other.step == node.step && other.inputs == node.inputs &&
                   (node.pass->reads.empty() || std::ranges::all_of(node.pass->params, agree)) &&
                   std::ranges::all_of(declared, agree);
        };
        if (const auto same = std::ranges::find_if(plan_.nodes, isSame); same != plan_.nodes.end()) {
            same->isShared = true;
            return same - plan_.nodes.begin();
        }
        node.isPinned = isPinned_;
        node.title.insert(0, isPinned_ ? "A: " : "");
        std::vector<PixelFormat> inputs;
        inputs.reserve(node.inputs.size());
        for (const int input : node.inputs)
            inputs.push_back(plan_.planes[input].format);
        for (const View* view : node.pass->views) {
            node.outputs.push_back({view, static_cast<int>(plan_.planes.size())});
            plan_.planes.push_back({view->formatFrom(node.settings, inputs)});
        }
        plan_.nodes.push_back(std::move(node));
        return plan_.nodes.size() - 1;
    }

    static std::string titleOf(const Step& step, const PassInfo& pass)
    {
        if (step.isBuiltIn && !step.following)
            return std::string(pass.title);
        return &pass == &step.filter->passes.front() ? step.title()
                                                     : step.title() + ": " + std::string(pass.title);
    }

    Plan& plan_;
    const Chain& chain_;
    bool isPinned_;
};

Views viewsRenderedFor(const Request& request)
{
    Views views;
    for (const Rendering& rendering : request.renderings)
        std::ranges::transform(rendering.tiles, std::back_inserter(views), &Rendering::Tile::view);
    return views;
}

void addViews(Plan& plan, const ChainViews& wanted, bool isPinned)
{
    Planner planner(plan, wanted.chain, isPinned);
    for (const std::string& view : wanted.views)
        plan.views.push_back({view, planner.planeOf(view), isPinned});
}

} // namespace

Plan makePlan(const Request& request, bool crossesBus)
{
    const Chain& chain = request.wanted.chain;
    Plan plan{chain.sizeOfViews(request.frame.layout.size()),
              request.frame.buffer != nullptr,
              crossesBus,
              chain.options().isOn(engineFuse),
              {{request.frame.layout.format}}};

    // The pinned chain must find the frame's pass there already, even if the first chain wants no view.
    Planner planner(plan, chain, false);
    planner.planeOf(chain.frameStep().mainView());
    addViews(plan, request.wanted, false);
    if (!request.histogramOf.empty()) {
        const int plane = planner.planeOf(request.histogramOf);
        plan.nodes.push_back({&histogramPass(), "", std::string(histogramPass().title), {}, {plane}});
    }
    Plan::Node rendering{&renderingPass(), "", std::string(renderingPass().title)};
    for (const std::string& view : viewsRenderedFor(request))
        rendering.inputs.push_back(planner.planeOf(view));
    if (request.pinned)
        addViews(plan, *request.pinned, true);

    if (!request.renderings.empty())
        plan.nodes.push_back(std::move(rendering));

    plan.prune();
    for (const PlanRewrite rewrite : allRewrites()) {
        rewrite(plan);
        plan.prune();
    }
    plan.assignBuffers();
    return plan;
}

const Plan& PlanCache::planFor(const Request& request, bool crossesBus)
{
    if (!plan_ || rendered_ != viewsRenderedFor(request) || hasRenderings_ == request.renderings.empty() ||
        wanted_ != request.wanted || pinned_ != request.pinned || histogramOf_ != request.histogramOf ||
        layout_ != request.frame.layout || plan_->frameIsPooled != (request.frame.buffer != nullptr) ||
        plan_->crossesBus != crossesBus) {
        plan_ = makePlan(request, crossesBus);
        wanted_ = request.wanted;
        pinned_ = request.pinned;
        rendered_ = viewsRenderedFor(request);
        hasRenderings_ = !request.renderings.empty();
        histogramOf_ = request.histogramOf;
        layout_ = request.frame.layout;
    }
    return *plan_;
}

} // namespace kernelcam
