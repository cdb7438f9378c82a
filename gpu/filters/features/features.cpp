#include "filters/features/features.h"
#include "core/filter.h"

namespace kernelcam {

Filter featuresFilter()
{
    return {
        .name = "features",
        .title = "Features",
        .group = "Match",
        .help = "Finds corners that can be recognised again, at any size and angle (ORB).",
        .passes = {{
            .title = "Features",
            .reads = {&featuresInput},
            .params = {&featuresCount},
            .views = {&featuresView, &featuresTableView},
            .makeCpuPass = makeCpuFeatures,
            .makeCudaPass = KERNELCAM_CUDA_PASS(makeCudaFeatures),
        }},
    };
}

Filter matchFilter()
{
    return {
        .name = "match",
        .title = "Match",
        .group = "Match",
        .help = "Finds a flat thing, such as a book, from a picture of it.",
        .passes = {{
            .title = "Match",
            .reads = {&matchInput},
            .params = {&matchReference, &matchCount, &matchRatio, &matchInliers},
            .views = {&matchView, &matchPointsView, &matchPairsView, &matchTableView},
            .makeCpuPass = makeCpuMatch,
            .makeCudaPass = KERNELCAM_CUDA_PASS(makeCudaMatch),
        }},
    };
}

} // namespace kernelcam
