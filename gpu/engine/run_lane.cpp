#include "engine/run_lane.h"

#include "filters/ingest/ingest.h"
#include "filters/registry.h"

namespace kernelcam {

Output runLane(Lane& lane, const ImagePool& pool, const Request& request)
{
    const Image& frame = request.frame;
    const auto orientation = Orientation::from(request.settings);
    const Size size = orientation.turn(frame.layout.size());
    const bool frameIsSource =
        frame.buffer && frame.layout.format == PixelFormat::Bgr && orientation.changesNothing();

    Output output;
    Views computed;
    std::vector<ViewImage> results;
    for (const View* view : request.views) {
        if (output.find(*view) != nullptr)
            continue;
        if (view == &sourceView && frameIsSource) {
            output.views.push_back({view, frame});
            continue;
        }
        computed.push_back(view);
        results.push_back({view, pool.acquire({size.width, size.height, view->format})});
        output.views.push_back(results.back());
    }
    const Plan plan = makePlan(allFilters(), request.settings, std::move(computed));
    output.timings = lane.run(
        {frame, plan, results, request.memory, Job{request.settings, frame, size, request.continuity}});
    return output;
}

} // namespace kernelcam
