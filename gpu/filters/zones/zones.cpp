#include "filters/zones/zones.h"

#include "core/filter.h"
#include "cpu/cpu_runner.h"
#include "filters/zones/zones_pass.h"

namespace kernelcam {

Filter zonesFilter()
{
    return {
        .name = "zones",
        .title = "Zones and lines",
        .group = "Detect",
        .help = "Counts the blobs in zones, and those that cross lines.",
        .passes = {{
            .title = "Zones and lines",
            .reads = {&zonesInput, &zonesMask, &zonesOver},
            .params = {&zonesZones},
            .views = {&zonesView, &zonesTableView},
            .makeCpuPass = onCpu<ZonesPass>,
            .makeCudaPass = KERNELCAM_CUDA_PASS(onGpu<ZonesPass>),
        }},
        .essentials = {&zonesZones},
    };
}

} // namespace kernelcam
