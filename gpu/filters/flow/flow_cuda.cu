#include "cuda/cuda_runner.cuh"
#include "cuda/graph.h"
#include "filters/flow/flow_pass.h"

// A block holds a tile in registers through several iterations. Each iteration makes one more pixel at the
// tile's rim wrong, so tiles overlap by one pixel for each iteration. A thread has two columns of a few rows.
// It gets its left and right neighbours by shuffle, and those above and below its warp through shared memory.
namespace kernelcam {
namespace {

constexpr int lanes = 32;
constexpr int tileWidth = 2 * lanes;
constexpr unsigned wholeWarp = 0xFFFFFFFF;

struct Pair {
    float at[2];
};

template <int Rows, int Warps>
__global__ void __launch_bounds__(lanes* Warps) relaxKernel(const Relaxation work, const int rimAcross)
{
    __shared__ float4 dualsAbove[Warps + 1][lanes];
    __shared__ float4 flowBelow[Warps + 1][lanes];
    const auto [width, height] = work.level.size;
    const int rimDown = work.iterations;
    const int lane = threadIdx.x;
    const int warp = threadIdx.y;
    const int left = blockIdx.x * (tileWidth - 2 * rimAcross) - rimAcross + 2 * lane;
    const int top = blockIdx.y * (Rows * Warps - 2 * rimDown) - rimDown + Rows * warp;

    // Outside the picture all is zero, and stays so because no difference reaches there.
    Pair flow[Rows][2] = {};
    Pair dual[Rows][4] = {};
    Pair term[Rows][3] = {};
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
        if (left < 0 || left >= width || top + row < 0 || top + row >= height)
            continue;
        const auto load = [&](const float* plane) {
            const float2 pair =
                __ldg(reinterpret_cast<const float2*>(plane + work.level.at(left, top + row)));
            return Pair{{pair.x, left + 1 < width ? pair.y : 0}};
        };
#pragma unroll
        for (int i = 0; i < 4; ++i) {
            if (i < 2)
                flow[row][i] = load(work.flowIn[i]);
            if (i < 3)
                term[row][i] = load(work.terms[i]);
            if (!work.dualsAreZero)
                dual[row][i] = load(work.dualIn[i]);
        }
    }
    if (warp == 0)
        dualsAbove[0][lane] = flowBelow[Warps][lane] = {};
    const bool hasRight[2] = {left >= 0 && left + 1 < width, left >= 0 && left + 2 < width};

    for (int iteration = 0; iteration < work.iterations; ++iteration) {
        dualsAbove[warp + 1][lane] = {dual[Rows - 1][1].at[0], dual[Rows - 1][1].at[1],
                                      dual[Rows - 1][3].at[0], dual[Rows - 1][3].at[1]};
        __syncthreads();
        const float4 above = dualsAbove[warp][lane];
        Pair downAbove[2] = {{{above.x, above.y}}, {{above.z, above.w}}};
#pragma unroll
        for (int row = 0; row < Rows; ++row) {
            Pair divergence[2];
#pragma unroll
            for (int c = 0; c < 2; ++c) {
                const Pair across = dual[row][2 * c];
                const Pair down = dual[row][2 * c + 1];
                divergence[c] = {{across.at[0] - __shfl_up_sync(wholeWarp, across.at[1], 1) +
                                      (down.at[0] - downAbove[c].at[0]),
                                  across.at[1] - across.at[0] + (down.at[1] - downAbove[c].at[1])}};
                downAbove[c] = down;
            }
#pragma unroll
            for (int i = 0; i < 2; ++i) {
                stepFlow(flow[row][0].at[i], flow[row][1].at[i],
                         {term[row][0].at[i], term[row][1].at[i], term[row][2].at[i]}, divergence[0].at[i],
                         divergence[1].at[i], work.reach);
            }
        }

        flowBelow[warp][lane] = {flow[0][0].at[0], flow[0][0].at[1], flow[0][1].at[0], flow[0][1].at[1]};
        __syncthreads();
        const float4 below = flowBelow[warp + 1][lane];
        Pair next[2] = {{{below.x, below.y}}, {{below.z, below.w}}};
#pragma unroll
        for (int row = Rows - 1; row >= 0; --row) {
            const bool hasBelow = top + row >= 0 && top + row + 1 < height;
#pragma unroll
            for (int c = 0; c < 2; ++c) {
                const Pair here = flow[row][c];
                const Pair right{{here.at[1], __shfl_down_sync(wholeWarp, here.at[0], 1)}};
#pragma unroll
                for (int i = 0; i < 2; ++i) {
                    stepDual(dual[row][2 * c].at[i], dual[row][2 * c + 1].at[i],
                             hasRight[i] ? right.at[i] - here.at[i] : 0,
                             hasBelow ? next[c].at[i] - here.at[i] : 0);
                }
                next[c] = here;
            }
        }
    }

    if (2 * lane < rimAcross || 2 * lane >= tileWidth - rimAcross || left >= width)
        return;
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
        const int inTile = Rows * warp + row;
        if (inTile < rimDown || inTile >= Rows * Warps - rimDown || top + row >= height)
            continue;
        const auto store = [&](float* plane, Pair pair) {
            *reinterpret_cast<float2*>(plane + work.level.at(left, top + row)) = {pair.at[0], pair.at[1]};
        };
#pragma unroll
        for (int i = 0; i < 4; ++i) {
            if (i < 2)
                store(work.flowOut[i], flow[row][i]);
            store(work.dualOut[i], dual[row][i]);
        }
    }
}

template <int Rows, int Warps> void launchRelaxation(cudaStream_t stream, const Relaxation& work)
{
    const int rimAcross = roundUp(work.iterations, 2);
    const dim3 blocks(divideRoundingUp(work.level.size.width, tileWidth - 2 * rimAcross),
                      divideRoundingUp(work.level.size.height, Rows * Warps - 2 * work.iterations));
    relaxKernel<Rows, Warps><<<blocks, dim3(lanes, Warps), 0, stream>>>(work, rimAcross);
    checkLaunch("finding the flow");
}

} // namespace

class CudaSolver {
public:
    static int iterationsAtOnce(const Level& level) { return isSmall(level) ? 10 : 7; }

    static void relax(const CudaRunner& runner, const Relaxation& work)
    {
        if (isSmall(work.level))
            launchRelaxation<2, 16>(runner.stream(), work);
        else
            launchRelaxation<4, 8>(runner.stream(), work);
    }

    template <typename Work> void replay(const CudaRunner& runner, int slot, Work work)
    {
        if (!graphs_[slot])
            graphs_[slot].record(runner.stream(), work);
        graphs_[slot].launch(runner.stream());
    }

    void forget() { graphs_ = {}; }

private:
    // A small level cannot fill the card, so it finishes sooner with fewer launches, and less work for each
    // thread.
    static bool isSmall(const Level& level) { return level.count() < 60000; }

    std::array<Graph, 2> graphs_;
};

std::unique_ptr<Pass> makeCudaFlow()
{
    return std::make_unique<FlowPass<CudaRunner, CudaSolver>>();
}

} // namespace kernelcam
