#include "cpu/cpu_lane.h"

#include <utility>

namespace kernelcam {

Output CpuLane::process(const Request& request, MemoryMode /*memory*/)
{
    return Lane::process(request, MemoryMode::Resident);
}

std::vector<Lane::Place> CpuLane::begin(const Plan& plan, const std::vector<Image>& images,
                                        MemoryMode /*memory*/)
{
    buffers_.resize(plan.buffers.size());
    std::vector<Place> places(plan.planes.size());
    for (std::size_t i = 0; i < places.size(); ++i) {
        const Plan::PlaneUse& use = plan.planes[i];
        ImageView image = images[i];
        if (!images[i] && use.buffer >= 0)
            image = {use.layout(), {buffers_[use.buffer].plane(use.size, use.format)}};
        places[i] = {image, {image.planes[0]}};
    }
    timings_ = {};
    passStart_ = clock_->now();
    return places;
}

void CpuLane::endPass(std::string_view title)
{
    const TimePoint now = clock_->now();
    timings_.passes.push_back({std::string(title), millisecondsBetween(std::exchange(passStart_, now), now)});
}

Timings CpuLane::finish()
{
    return std::move(timings_);
}

} // namespace kernelcam
