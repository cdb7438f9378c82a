#include "filters/features/features.h"
#include "core/filter.h"
#include "cpu/cpu_runner.h"
#include "filters/features/features_pass.h"
#include "filters/features/match_pass.h"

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
            .makeCpuPass = onCpu<FeaturesPass>,
            .makeCudaPass = KERNELCAM_CUDA_PASS(onGpu<FeaturesPass>),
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
            .makeCpuPass = onCpu<MatchPass>,
            .makeCudaPass = KERNELCAM_CUDA_PASS(onGpu<MatchPass>),
        }},
    };
}

} // namespace kernelcam
