#include "filters/masks/masks.h"

#include "core/plan.h"
#include <map>

namespace kernelcam {

void packMasks(Plan& plan)
{
    if (!plan.mayFuse)
        return;
    std::map<int, int> packedOf;
    for (Plan::Node& node : plan.nodes) {
        const bool readsPacked = node.pass->takesPackedMask && packedOf.contains(node.inputs.front());
        if (readsPacked)
            node.inputs.front() = packedOf[node.inputs.front()];
        if (!node.pass->makesPackedMask || (node.pass->takesPackedMask && !readsPacked))
            continue;
        const auto packed = static_cast<int>(plan.planes.size());
        plan.planes.push_back({PixelFormat::Bits, node.geometry.size});
        packedOf[node.outputs.front().plane] = packed;
        node.outputs.push_back({&packedMaskView, packed});
    }
}

} // namespace kernelcam
