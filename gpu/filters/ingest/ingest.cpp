#include "filters/ingest/ingest.h"

#include "base/lists.h"
#include "core/explanation.h"
#include "core/plan.h"
#include "filters/convert/explain_grey.h"
#include "params/shapes.h"

#include <cmath>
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
    std::string text = fmt::format("source = {}\n", source);
    if (const Rectangle crop = parseRectangle(settings.text(inputCrop)); crop != Rectangle()) {
        text += fmt::format(
            "rows, columns = source.shape[:2]\n"
            "top, left = min(round({} * rows), rows - 1), min(round({} * columns), columns - 1)\n"
            "source = source[top:max(round({} * rows), top + 1), left:max(round({} * columns), left + 1)]\n",
            crop.first.y, crop.first.x, crop.last.y, crop.last.x);
    }
    if (settings.number(inputScale) < 1) {
        text += fmt::format("size = [max(round({} * side), 1) for side in source.shape[1::-1]]\n"
                            "source = cv2.resize(source, size, interpolation=cv2.INTER_AREA)\n",
                            settings.text(inputScale));
    }
    return text + "grey = cv2.cvtColor(source, cv2.COLOR_BGR2GRAY)";
}

// The frame should cross the bus only once. So a pass may read it in host memory only if that pass is its one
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

Assignments cropAfter(const Settings& settings, const Param& param, const Value& value)
{
    Settings changed = settings;
    changed.set(param, value);
    const Orientation before = Orientation::from(settings);
    const Orientation after = Orientation::from(changed);
    const auto fromFarSide = [](double share) { return std::round((1 - share) * 1e9) / 1e9; };
    const auto mirrored = [&](Rectangle box) {
        return Rectangle{{fromFarSide(box.last.x), box.first.y}, {fromFarSide(box.first.x), box.last.y}};
    };
    Rectangle crop = parseRectangle(settings.text(inputCrop));
    crop = before.mirrored ? mirrored(crop) : crop;
    for (int turns = before.quarterTurns; turns % 4 != after.quarterTurns; ++turns)
        crop = {{fromFarSide(crop.last.y), crop.first.x}, {fromFarSide(crop.first.y), crop.last.x}};
    return {{&inputCrop, formatRectangle(after.mirrored ? mirrored(crop) : crop)}};
}

} // namespace

Assignments cropAfterMirroring(const Settings& settings, const Value& value)
{
    return cropAfter(settings, inputMirror, value);
}
Assignments cropAfterRotating(const Settings& settings, const Value& value)
{
    return cropAfter(settings, inputRotate, value);
}

Framing Framing::from(const Settings& settings, Size frame)
{
    const Size upright = Orientation::from(settings).turn(frame);
    const Rectangle crop = parseRectangle(settings.text(inputCrop));
    const auto part = [](double share, int side) { return static_cast<int>(std::lrint(share * side)); };
    const Point first{std::min(part(crop.first.x, upright.width), upright.width - 1),
                      std::min(part(crop.first.y, upright.height), upright.height - 1)};
    const Size cropped{std::max(part(crop.last.x, upright.width) - first.x, 1),
                       std::max(part(crop.last.y, upright.height) - first.y, 1)};
    const double scale = settings.number(inputScale);
    return {upright,
            first,
            cropped,
            {std::max(part(scale, cropped.width), 1), std::max(part(scale, cropped.height), 1)}};
}

bool showsFrameAsItIs(const Settings& settings)
{
    return Orientation::from(settings).changesNothing() &&
           settings.value(inputCrop) == defaultValue(inputCrop) && settings.number(inputScale) == 1;
}

bool isMirroredInRuns(const Settings& settings, Size frame)
{
    Settings unmirrored = settings;
    unmirrored.set(inputMirror, false);
    return settings.isOn(inputMirror) && showsFrameAsItIs(unmirrored) && frame.width % 16 == 0;
}

Filter ingestFilter()
{
    return {
        .name = "input",
        .title = "Input",
        .group = "Edges",
        .help = "Reads the frame, and turns it upright.",
        .passes = {{
            .title = "Input",
            .params = {&inputMirror, &inputRotate, &inputCrop, &inputScale, &inputRange},
            .views = {&sourceView, &greyView},
            .explain = explainGrey,
            .python = ingestPython,
            .makeCpuPass = makeCpuIngest,
            .makeCudaPass = KERNELCAM_CUDA_PASS(makeCudaIngest),
        }},
        .sizeOfSource = [](const Settings& settings,
                           Size frame) { return Framing::from(settings, frame).scaled; },
    };
}

void useFrameAsSource(Plan& plan)
{
    if (plan.nodes.empty() || !plan.frameIsPooled || plan.planes[Plan::framePlane].format != PixelFormat::Bgr)
        return;
    const Plan::Node& ingest = plan.nodes.front();
    const int source = ingest.planeOf(sourceView);
    if (source < 0 || !showsFrameAsItIs(ingest.settings))
        return;
    for (Plan::WantedView& view : plan.views)
        view.plane = view.plane == source ? Plan::framePlane : view.plane;
    if (!mayBeReadInPlace(plan, ingest, source))
        return;
    for (Plan::Node& node : plan.nodes)
        std::ranges::replace(node.inputs, source, Plan::framePlane);
}

} // namespace kernelcam
