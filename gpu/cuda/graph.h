#pragma once

#include <cuda_runtime_api.h>

#include <functional>
#include <memory>

namespace kernelcam {

// A graph records many launches once, and then queues them all with one call.
class Graph {
public:
    explicit operator bool() const { return graph_ != nullptr; }

    // Notes what `work` queues on the stream, without running it.
    void record(cudaStream_t stream, const std::function<void()>& work);
    void launch(cudaStream_t stream) const;

private:
    struct Destroy {
        void operator()(cudaGraphExec_t graph) const { cudaGraphExecDestroy(graph); }
    };

    std::unique_ptr<CUgraphExec_st, Destroy> graph_;
};

} // namespace kernelcam
