#include "cuda/check.h"
#include "cuda/device_buffer.h"
#include "filters/edges/tuned_edge_tile.cuh"
#include "filters/ingest/ingest.h"

#include <utility>

// This runs the whole edge chain in one launch. On mapped memory, each byte crosses the bus once, and the bus
// carries data both ways at once.
// A few blocks take numbered tickets. Ticket n brings tile n over the bus and leaves its grey in device
// memory. It then filters an earlier tile, whose neighbours all have lower numbers. So a block waits only for
// lower tickets, whose holders are already running, and even the smallest card makes progress.
namespace kernelcam {
namespace {

// Filtering a tile a little later than necessary saves most blocks from waiting for a neighbour.
constexpr int slackTickets = 16;

// Shorter tiles repeat more halo, and taller ones leave processors idle on small frames.
constexpr int residentHeight = 28;

struct Schedule {
    TileGrid grid;
    int lag;           // A tile is filtered this many tickets after it arrives.
    unsigned* counter; // This is never reset. Each launch's tickets start at firstTicket.
    unsigned firstTicket;
    unsigned* arrivals; // For each tile, this holds the number of the last launch that brought it.
    unsigned launch;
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

template <PixelFormat Format, typename Tile>
__global__ void __launch_bounds__(tileThreads)
    streamingKernel(const IngestArguments input, const KERNELCAM_GRID_CONSTANT EdgeArguments edges,
                    const Schedule schedule)
{
    __shared__ TileExchange exchange;
    __shared__ Tile pixels;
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
            const uint4 grey = ingestRun<Format>(input, arriving, exchange);
            if (arriving.isInside(input.size))
                store(input.grey, arriving.x(), arriving.y(), grey);
            announceArrival(schedule, ticket);
        }

        const int tile = ticket - schedule.lag;
        if (tile < 0) {
            __syncthreads();
            continue;
        }
        const Point corner = TileRun(schedule.grid, tile).corner();
        awaitNeighbours(schedule, tile);
        pixels.load(corner, input.size, edges, [&](int x, int y, bool) {
            // This load skips the L1 cache, because other blocks wrote the data during this launch.
            return __ldcg(reinterpret_cast<const uint4*>(input.grey.work.row(y) + x));
        });
        pixels.filter(corner, input.size, edges);
    }
}

// On device memory the caches make overlapping reads cheap, so each block converts its own halo and waits for
// no other block.
template <PixelFormat Format>
__global__ void __launch_bounds__(tileThreads)
    residentKernel(const IngestArguments input, const EdgeArguments edges)
{
    __shared__ EdgeTile<residentHeight> pixels;
    const Point corner{static_cast<int>(blockIdx.x) * tileWidth,
                       static_cast<int>(blockIdx.y) * residentHeight};
    pixels.load(corner, input.size, edges, [&](int x, int y, bool isOwn) {
        const Packed<3> bgr = RawRun<Format>::at(input.frame, x, y).toBgr(input.matrix);
        if (isOwn && input.source) {
#pragma unroll
            for (int i = 0; i < 3; ++i)
                store(input.source, 3 * x + i * vectorBytes, y, bgr.vector(i));
        }
        return greyOfRun(bgr);
    });
    pixels.filter(corner, input.size, edges);
}

void launchResident(const Job& job, const EdgeArguments& edges)
{
    const IngestArguments input(job.inputs[0], job.output(sourceView), {});
    const dim3 blocks(divideRoundingUp(job.size.width, tileWidth),
                      divideRoundingUp(job.size.height, residentHeight));
    withFormat(job.inputs[0].layout.format, [&](auto format) {
        residentKernel<decltype(format)::value><<<blocks, tileThreads, 0, job.stream>>>(input, edges);
    });
}

class CudaFusedEdges final : public Pass {
public:
    void run(const Job& job) override
    {
        const bool isClassic = job.settings.choice<BlurKind>(blurKind) == BlurKind::Classic;
        const EdgeArguments edges{job.output(greyView),
                                  job.output(blurredView),
                                  job.output(sobelView),
                                  Magnitude::from(job.settings),
                                  job.settings.choice<GradientOperator>(sobelOperator),
                                  isClassic,
                                  isClassic ? SeparableBlur() : SeparableBlur::from(job.settings)};
        if (job.crossesBus)
            launchStreaming(job, edges);
        else
            launchResident(job, edges);
        checkLaunch("running the edge chain");
    }

private:
    void launchStreaming(const Job& job, EdgeArguments edges)
    {
        // The grey goes to device memory when its tile arrives, and to host memory when that tile is
        // filtered.
        const Plane kept = std::exchange(edges.grey.work, {});
        const IngestArguments input(job.inputs[0], job.output(sourceView),
                                    {kept ? kept : grey_.plane(job.size, PixelFormat::Grey)},
                                    job.settings.isOn(inputMirror));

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
        // With tuned settings a block spends longer computing, so more blocks are needed to keep the bus
        // full.
        const bool isTuned = !edges.isClassic || edges.gradient != GradientOperator::Sobel3;
        const int blocks = lesser(tickets, isTuned ? 2 * blocksOnTheBus : blocksOnTheBus);
        withFormat(job.inputs[0].layout.format, [&](auto format) {
            const auto kernel = isTuned ? streamingKernel<decltype(format)::value, TunedEdgeTile>
                                        : streamingKernel<decltype(format)::value, EdgeTile<tileHeight>>;
            kernel<<<blocks, tileThreads, 0, job.stream>>>(input, edges, schedule);
        });
        ticketsTaken_ += tickets + blocks; // Each block also draws one last ticket, which ends it.
    }

    DeviceBuffer grey_;
    DeviceBuffer ledger_; // This holds the ticket counter, and then the tiles' arrivals.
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
