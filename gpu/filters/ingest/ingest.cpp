#include "filters/ingest/ingest.h"

#include "core/explanation.h"
#include "core/lists.h"
#include "core/plan.h"
#include "filters/convert/explain_grey.h"

#include <fmt/format.h>

namespace kernelcam {
namespace {

Explanation explainGrey(const Probe& probe)
{
    return explainGreyOf(probe.made(sourceView).planes[0].rowOf<Colour>(probe.at.y)[probe.at.x]);
}

std::string ingestPython(const Settings& settings)
{
    constexpr std::array turns{"", "ROTATE_90_CLOCKWISE", "ROTATE_180", "ROTATE_90_COUNTERCLOCKWISE"};
    const auto [quarterTurns, mirrored] = Orientation::from(settings);
    std::string source =
        quarterTurns == 0 ? "frame" : fmt::format("cv2.rotate(frame, cv2.{})", turns.at(quarterTurns));
    if (mirrored)
        source = fmt::format("cv2.flip({}, 1)", source);
    return fmt::format("source = {}\ngrey = cv2.cvtColor(source, cv2.COLOR_BGR2GRAY)", source);
}

// Across the bus, the frame may be read only once. So it is left there only for a pass that is its one
// reader.
bool mayBeReadInPlace(const Plan& plan, const Plan::Node& ingest, int source)
{
    const auto readsSource = [source](const Plan::Node& node) { return contains(node.inputs, source); };
    if (!plan.crossesBus || std::ranges::none_of(plan.nodes, readsSource))
        return true;
    const Plan::Node& reader = *std::ranges::find_if(plan.nodes, readsSource);
    return ingest.outputs.size() == 1 && std::ranges::count_if(plan.nodes, readsSource) == 1 &&
           reader.pass->streamsInput != nullptr && reader.pass->streamsInput(reader.settings);
}

} // namespace

Filter ingestFilter()
{
    return {
        .name = "input",
        .title = "Input",
        .group = "Edges",
        .help = "Reads the frame, and turns it upright.",
        .passes = {{
            .title = "Input",
            .params = {&inputMirror, &inputRotate, &inputRange},
            .views = {&sourceView, &greyView},
            .explain = explainGrey,
            .python = ingestPython,
            .makeCpuPass = makeCpuIngest,
            .makeCudaPass = KERNELCAM_CUDA_PASS(makeCudaIngest),
        }},
        .sizeOfViews = [](const Settings& settings,
                          Size frame) { return Orientation::from(settings).turn(frame); },
    };
}

void useFrameAsSource(Plan& plan)
{
    if (plan.nodes.empty() || !plan.frameIsPooled || plan.planes[Plan::framePlane].format != PixelFormat::Bgr)
        return;
    const Plan::Node& ingest = plan.nodes.front();
    const int source = ingest.planeOf(sourceView);
    if (source < 0 || !Orientation::from(ingest.settings).changesNothing())
        return;
    for (Plan::WantedView& view : plan.views)
        view.plane = view.plane == source ? Plan::framePlane : view.plane;
    if (!mayBeReadInPlace(plan, ingest, source))
        return;
    for (Plan::Node& node : plan.nodes)
        std::ranges::replace(node.inputs, source, Plan::framePlane);
}

} // namespace kernelcam
