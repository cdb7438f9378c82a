#include "filters/ingest/ingest.h"

namespace kernelcam {

Filter ingestFilter()
{
    return {
        .title = "Input",
        .params = {&inputMirror, &inputRotate},
        .views = {&sourceView, &greyView},
        .makeCpuPass = makeCpuIngest,
        .makeCudaPass = KERNELCAM_CUDA_PASS(makeCudaIngest),
    };
}

} // namespace kernelcam
