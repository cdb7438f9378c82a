#include "cuda/check.h"
#include "cuda/device_buffer.h"
#include "filters/edges/edge_tile.cuh"
#include "filters/ingest/ingest.h"

// The whole chain in one launch, with each byte crossing the bus once, and both ways at once.
//
// A few blocks take numbered tickets. Ticket n brings tile n over the bus and leaves its grey in
// device memory, then filters an earlier tile, whose neighbours all have lower numbers. A block thus waits
// only for lower tickets, whose holders are already running, so the smallest card makes progress too.
namespace kernelcam {
namespace {

// Filtering a little later than it could spares most blocks the wait for a neighbour.
constexpr int slackTickets = 16;

struct Schedule {
    TileGrid grid;
    int lag;           // How many tickets after its arrival a tile is filtered.
    unsigned* counter; // Never reset: this launch's tickets start at firstTicket.
    unsigned firstTicket;
    unsigned* arrivals; // For each tile, the last launch that brought it.
    unsigned launch;
};

struct EdgeArguments {
    Target blurred;
    Target sobel;
    Magnitude magnitude;
};

__device__ __forceinline__ void announceArrival(const Schedule& schedule, int tile)
{
    __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence();
        atomicExch(schedule.arrivals + tile, schedule.launch);
    }
}

__device__ __forceinline__ void awaitNeighbours(const Schedule& schedule, int tile)
{
    const TileGrid grid = schedule.grid;
    if (threadIdx.x < 9) {
        const int column = tile % grid.columns + static_cast<int>(threadIdx.x) % 3 - 1;
        const int row = tile / grid.columns + static_cast<int>(threadIdx.x) / 3 - 1;
        if (column >= 0 && column < grid.columns && row >= 0 && row < grid.rows) {
            const volatile unsigned* arrival = schedule.arrivals + row * grid.columns + column;
            while (*arrival != schedule.launch) {
            }
        }
        __threadfence();
    }
    __syncthreads();
}

template <PixelFormat Format>
__global__ void __launch_bounds__(tileThreads)
    fusedEdgesKernel(const IngestArguments input, const EdgeArguments edges, const Schedule schedule)
{
    __shared__ TileExchange exchange;
    __shared__ SharedTile<greyHalo> grey;
    __shared__ SharedTile<1> blurred;
    __shared__ int sharedTicket;
    const int tiles = schedule.grid.count();

    while (true) {
        if (threadIdx.x == 0)
            sharedTicket = static_cast<int>(atomicAdd(schedule.counter, 1) - schedule.firstTicket);
        __syncthreads();
        const int ticket = sharedTicket;
        if (ticket >= tiles + schedule.lag)
            return;

        const TileRun arriving(schedule.grid, ticket);
        if (ticket < tiles) {
            const uint4 pixels = ingestRun<Format>(input, arriving, exchange);
            if (arriving.isInside(input.size))
                store({input.grey.work, {}}, arriving.x(), arriving.y(), pixels);
            announceArrival(schedule, ticket);
        }

        const int tile = ticket - schedule.lag;
        if (tile < 0) {
            __syncthreads();
            continue;
        }
        const TileRun run(schedule.grid, tile);
        awaitNeighbours(schedule, tile);
        loadGreyTile(input.grey.work, input.size, run, grey);
        const bool inside = run.isInside(input.size);
        const int x = run.lane * vectorBytes;
        if (inside)
            store({{}, input.grey.mapped}, run.x(), run.y(), grey.at<uint4>(x, run.row));
        blurTile(grey, blurred);
        __syncthreads();
        if (inside) {
            store(edges.blurred, run.x(), run.y(), blurred.at<uint4>(x, run.row));
            if (edges.sobel)
                store(edges.sobel, run.x(), run.y(), sobelRun(blurred, run, edges.magnitude));
        }
    }
}

class CudaFusedEdges final : public Pass {
public:
    void run(const Job& job) override
    {
        Target grey = job.output(greyView);
        if (!grey.work)
            grey.work = grey_.plane(job.size, PixelFormat::Grey);
        const IngestArguments input(job.frame, job.output(sourceView), grey);
        const EdgeArguments edges{job.output(blurredView), job.output(sobelView),
                                  Magnitude::from(job.settings)};

        const TileGrid grid(job.size);
        if (grid.count() != tiles_) {
            tiles_ = grid.count();
            ledger_.resize((tiles_ + 1) * sizeof(unsigned));
            ledger_.clear(job.stream);
            ticketsTaken_ = 0;
        }
        auto* ledger = ledger_.as<unsigned>();
        const Schedule schedule{
            grid, grid.columns + 1 + slackTickets, ledger, ticketsTaken_, ledger + 1, ++launches_};
        const int tickets = tiles_ + schedule.lag;
        const int blocks = std::min(tickets, job.crossesBus ? blocksOnTheBus : tickets);
        withFormat(job.frame.layout.format, [&](auto format) {
            fusedEdgesKernel<decltype(format)::value>
                <<<blocks, tileThreads, 0, job.stream>>>(input, edges, schedule);
        });
        checkLaunch("running the edge chain");
        ticketsTaken_ += tickets + blocks; // Each block also draws the one that ends it.
    }

private:
    DeviceBuffer grey_;
    DeviceBuffer ledger_; // The ticket counter, then the tiles' arrivals.
    int tiles_ = 0;
    unsigned ticketsTaken_ = 0;
    unsigned launches_ = 0;
};

} // namespace

std::unique_ptr<Pass> makeCudaFusedEdges()
{
    return std::make_unique<CudaFusedEdges>();
}

} // namespace kernelcam
