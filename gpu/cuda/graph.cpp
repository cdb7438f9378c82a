#include "cuda/graph.h"

#include "cuda/check.h"

namespace kernelcam {

void Graph::record(cudaStream_t stream, const std::function<void()>& work)
{
    constexpr std::string_view step = "recording its launches";
    cudaGraph_t recorded = nullptr;
    // The mode is relaxed, because other threads map and unmap frames during the capture.
    checkCuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed), step);
    try {
        work();
    } catch (...) {
        if (cudaStreamEndCapture(stream, &recorded) == cudaSuccess)
            cudaGraphDestroy(recorded);
        throw;
    }
    checkCuda(cudaStreamEndCapture(stream, &recorded), step);
    cudaGraphExec_t graph = nullptr;
    const cudaError_t status = cudaGraphInstantiateWithFlags(&graph, recorded, 0);
    cudaGraphDestroy(recorded);
    checkCuda(status, step);
    graph_.reset(graph);
}

void Graph::launch(cudaStream_t stream) const
{
    checkCuda(cudaGraphLaunch(graph_.get(), stream), "replaying its launches");
}

} // namespace kernelcam
