#include "core/plan.h"

#include "base/lists.h"

namespace kernelcam {

int Plan::Node::planeOf(const View& view) const
{
    const auto found = std::ranges::find(outputs, &view, &Output::view);
    return found == outputs.end() ? -1 : found->plane;
}

void Plan::prune()
{
    for (PlaneUse& plane : planes)
        plane.isWanted = plane.isRead = false;
    for (const WantedView& view : views)
        planes[view.plane].isWanted = true;

    std::vector<int> readForLeadIns;
    for (auto node = nodes.end(); node != nodes.begin();) {
        --node;
        std::erase_if(node->outputs, [&](Node::Output output) {
            return !planes[output.plane].isWanted && !planes[output.plane].isRead;
        });
        // A pass that declares no views is there for its report.
        if (node->outputs.empty() && !node->pass->views.empty()) {
            node = nodes.erase(node);
            continue;
        }
        for (const int input : node->inputs)
            planes[input].isRead = true;
        node->leadsIn = node->pass->memory != Memory::None ||
                        std::ranges::any_of(node->outputs, [&](Node::Output output) {
                            return contains(readForLeadIns, output.plane);
                        });
        if (node->leadsIn)
            addMissing(readForLeadIns, node->inputs);
    }
}

void Plan::assignBuffers()
{
    std::vector<int> free;
    const auto take = [&](const Layout& layout) {
        const auto found = std::ranges::find(free, layout, [&](int buffer) { return buffers[buffer]; });
        if (found == free.end()) {
            buffers.push_back(layout);
            return static_cast<int>(buffers.size()) - 1;
        }
        const int buffer = *found;
        free.erase(found);
        return buffer;
    };
    // Without zero-copy, wanted planes are downloaded after all the passes have run, so their buffers cannot
    // be reused.
    const auto isKept = [&](const PlaneUse& plane) { return plane.isWanted && !crossesBus; };

    for (auto node = nodes.begin(); node != nodes.end(); ++node) {
        for (const Node::Output output : node->outputs) {
            if (PlaneUse& plane = planes[output.plane];
                plane.format != PixelFormat::Table && (plane.isRead || isKept(plane)))
                plane.buffer = take(plane.layout());
        }
        for (const int input : node->inputs) {
            const auto readsIt = [input](const Node& later) { return contains(later.inputs, input); };
            if (planes[input].buffer >= 0 && !isKept(planes[input]) &&
                std::none_of(node + 1, nodes.end(), readsIt))
                addMissing(free, {planes[input].buffer});
        }
    }
}

} // namespace kernelcam
