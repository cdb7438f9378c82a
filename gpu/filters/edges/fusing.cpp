#include "core/plan.h"
#include "filters/edges/blur.h"
#include "filters/edges/gradient.h"
#include "filters/ingest/ingest.h"

#include <algorithm>

namespace kernelcam {
namespace {

const PassInfo& fusedPass()
{
    static const PassInfo pass{
        .title = "Edge chain",
        .views = {&sourceView, &greyView, &blurredView, &sobelView},
        .makeCpuPass = makeCpuFusedEdges,
        .makeCudaPass = KERNELCAM_CUDA_PASS(makeCudaFusedEdges),
    };
    return pass;
}

// Finds the first node that makes `view` from `input` with suitable settings, and moves its work into the
// fused node. Returns the plane of that view, or -1 if there is no such node.
template <typename Suits> int absorb(Plan& plan, const View& view, int input, Suits suits)
{
    const auto node =
        std::ranges::find_if(plan.nodes.begin() + 1, plan.nodes.end(), [&](const Plan::Node& candidate) {
            return !candidate.isPinned && candidate.planeOf(view) >= 0 && candidate.inputs.front() == input &&
                   suits(candidate.settings);
        });
    if (node == plan.nodes.end())
        return -1;
    Plan::Node& fused = plan.nodes.front();
    fused.outputs.push_back(node->outputs.front());
    fused.fusedSteps.push_back(node->step);
    for (const Param* param : node->pass->params)
        fused.settings.set(*param, node->settings.value(*param));
    plan.nodes.erase(node);
    return fused.outputs.back().plane;
}

} // namespace

void fuseEdgeChain(Plan& plan)
{
    const int grey = plan.nodes.empty() ? -1 : plan.nodes.front().planeOf(greyView);
    if (!plan.mayFuse || grey < 0)
        return;
    // Settings other than the classic ones gain from fusing only when the frame crosses the bus, because the
    // views then leave while the frame arrives.
    const Settings& framing = plan.nodes.front().settings;
    if (!showsFrameAsItIs(framing) && !(plan.crossesBus && isMirroredInRuns(framing, plan.size)))
        return;
    const int blurred = absorb(plan, blurredView, grey, [&](const Settings& settings) {
        return settings.choice<BlurKind>(blurKind) == BlurKind::Classic ||
               (plan.crossesBus && SeparableBlur::from(settings).radius <= widestFusedRadius);
    });
    if (blurred < 0)
        return;
    absorb(plan, sobelView, blurred, [&](const Settings& settings) {
        return plan.crossesBus ||
               settings.choice<GradientOperator>(sobelOperator) == GradientOperator::Sobel3;
    });
    Plan::Node& fused = plan.nodes.front();
    fused.pass = &fusedPass();
    fused.title = fusedPass().title;
    fused.fusedSteps.insert(fused.fusedSteps.begin(), fused.step);
}

} // namespace kernelcam
