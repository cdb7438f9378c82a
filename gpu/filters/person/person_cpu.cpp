#include "cpu/cpu_runner.h"
#include "filters/person/layer_rows.h"
#include "filters/person/person_pass.h"

#include <chrono>

namespace kernelcam {
namespace {

struct CpuLayers {
    static void run(const CpuRunner& /*runner*/, std::span<const LayerCall> calls)
    {
        const auto now = [] {
            return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
        };
        for (const LayerCall& call : calls) {
            *call.startedAt = now();
            forEachBand({call.layer.out.width * call.layer.out.pitch, call.layer.out.height},
                        [&](int top, int bottom) { computeLayerRows(call, top, bottom); });
        }
        calls.back().startedAt[1] = now();
    }
};

} // namespace

std::unique_ptr<Pass> makeCpuPerson()
{
    return std::make_unique<PersonPass<CpuRunner, CpuLayers>>();
}

} // namespace kernelcam
