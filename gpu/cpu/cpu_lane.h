#pragma once

#include "cpu/cpu_buffer.h"
#include "engine/lane.h"

namespace kernelcam {

class CpuLane : public Lane {
public:
    explicit CpuLane(SharedClock clock = realClock())
        : Lane(&PassInfo::makeCpuPass, makeCpuJpegDecoder()), clock_(std::move(clock))
    {
    }

    // The CPU has no bus to cross, so it ignores `memory`.
    Output process(const Request& request, MemoryMode memory) override;

private:
    std::vector<Place> begin(const Plan& plan, const std::vector<Image>& images, MemoryMode memory) override;
    void endPass(std::string_view title) override;
    Timings finish() override;

    SharedClock clock_;
    std::vector<CpuBuffer> buffers_;
    TimePoint passStart_;
    Timings timings_;
};

} // namespace kernelcam
