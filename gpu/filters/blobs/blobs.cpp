#include "filters/blobs/blobs.h"

#include "core/explanation.h"
#include "core/filter.h"
#include "cpu/cpu_runner.h"
#include "filters/blobs/blobs_pass.h"
#include <fmt/format.h>

namespace kernelcam {
namespace {

Explanation explainBlob(const Probe& probe)
{
    if (probe.level() != 255)
        return {
            {},
            {fmt::format("{} = {}", probe.inputName, probe.level()), "is not 255, so is in no blob", "→ 0"}};
    if (probe.madeLevel(blobsMaskView) == 0)
        return {{}, {"its blob's area or shape", "is outside the limits", "→ 0"}};

    // A small blob may lie within a large one's box, so the smallest box is the likeliest.
    std::vector<std::string> lines{"is in a blob"};
    double smallest = 2.0 * maxFrameSide * maxFrameSide;
    for (std::size_t row = 0; probe.table != nullptr && row < probe.table->rowCount(); ++row) {
        const auto cell = [&](const TableColumn& column) { return probe.table->at(row, column); };
        const double x = probe.at.x - cell(leftColumn);
        const double y = probe.at.y - cell(topColumn);
        const double box = cell(widthColumn) * cell(heightColumn);
        if (x < 0 || y < 0 || x >= cell(widthColumn) || y >= cell(heightColumn) || box >= smallest)
            continue;
        smallest = box;
        lines = {fmt::format("in the box of blob {}", cell(idColumn)),
                 fmt::format("area {:.0f} px", probe.table->pixelAreaAt(row)),
                 fmt::format("{}×{}, {:.0f}% filled", cell(widthColumn), cell(heightColumn),
                             100 * probe.table->pixelAreaAt(row) / box)};
    }
    lines.emplace_back("→ 255");
    return {{}, lines};
}

} // namespace

StepStatus tooManyBlobs()
{
    return {.state = StepState::Limited,
            .reason = fmt::format("There are more than {0} blobs, so the table has only the {0} largest. "
                                  "Raise the least area, or clean the mask first.",
                                  maxBlobs)};
}

Filter blobsFilter()
{
    return {
        .name = "blobs",
        .title = "Blobs",
        .group = "Detect",
        .help = "Counts, measures and tracks the white patches of a mask.",
        .passes = {{
                       .title = "Blobs",
                       .reads = {&blobsInput, &blobsLooks},
                       .params = {&blobsArea, &blobsSplit, &blobsScale, &blobsAspect, &blobsFill,
                                  &blobsCircularity, &blobsCorners, &blobsLength, &blobsBreadth, &blobsCoast,
                                  &blobsLooks, &blobsReach, &blobsSmoothing, &blobsTrail},
                       .views = {&blobsMaskView, &blobsMarksView, &blobsTableView},
                       .takesPackedMask = true,
                       .explain = explainBlob,
                       .makeCpuPass = onCpu<BlobsPass>,
                       .makeCudaPass = KERNELCAM_CUDA_PASS(onGpu<BlobsPass>),
                   },
                   {
                       .title = "Drawing",
                       .reads = {&blobsOver, &blobsMarksView},
                       .views = {&blobsView},
                       .makeCpuPass = onCpu<BlobsPicturePass>,
                       .makeCudaPass = KERNELCAM_CUDA_PASS(onGpu<BlobsPicturePass>),
                   }},
        .views = {&blobsView, &blobsMaskView, &blobsMarksView, &blobsTableView},
        .handsOn = &blobsMaskView,
        .essentials = {&blobsArea, &blobsSplit, &blobsScale},
        .costliest = {{"split", "split=true"}},
    };
}

} // namespace kernelcam
