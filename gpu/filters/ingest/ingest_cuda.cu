#include "cuda/cuda_runner.cuh"
#include "filters/ingest/framed_pass.h"
#include "filters/ingest/ingest_tile.cuh"

namespace kernelcam {
namespace {

template <PixelFormat Format>
__global__ void __launch_bounds__(tileThreads)
    ingestKernel(const IngestArguments arguments, const TileGrid grid)
{
    __shared__ TileExchange exchange;
    for (int tile = blockIdx.x; tile < grid.count(); tile += gridDim.x) {
        const TileRun run(grid, tile);
        const uint4 grey = ingestRun<Format>(arguments, run, exchange);
        if (run.isInside(arguments.size))
            store(arguments.grey, run.x(), run.y(), grey);
    }
}

void convert(const Job& job, Target source, Target grey, bool mirrors = false)
{
    const IngestArguments arguments(job.inputs[0], source, grey, mirrors);
    const TileGrid grid(arguments.size);
    const int blocks = job.crossesBus ? lesser(grid.count(), blocksOnTheBus) : grid.count();
    withFormat(job.inputs[0].layout.format, [&](auto format) {
        ingestKernel<decltype(format)::value><<<blocks, tileThreads, 0, job.stream>>>(arguments, grid);
    });
    checkLaunch("converting the frame");
}

template <typename Pixel> struct TurnedPixel {
    Plane unturned;
    Size size;
    Orientation orientation;

    KERNELCAM_HOST_DEVICE Pixel operator()(int x, int y) const
    {
        const Point origin = orientation.origin(x, y, size);
        return unturned.rowOf<Pixel>(origin.y)[origin.x];
    }
};

class CudaIngest final : public Pass {
public:
    void run(const Job& job) override
    {
        const Target source = job.output(sourceView);
        const Target grey = job.output(greyView);
        const auto orientation = Orientation::from(job.settings);
        if (orientation.changesNothing() || isMirroredInRuns(job.settings, job.size)) {
            convert(job, source, grey, orientation.mirrored);
            return;
        }
        const Size frame = job.inputs[0].layout.size();
        const Plane unturnedBgr = source ? bgr_.plane(frame, PixelFormat::Bgr) : Plane{};
        const Plane unturnedGrey = grey ? grey_.plane(frame, PixelFormat::Grey) : Plane{};
        convert(job, {unturnedBgr, {}}, {unturnedGrey, {}});
        if (source)
            CudaRunner(job).paint(job.size, source, TurnedPixel<Colour>{unturnedBgr, job.size, orientation});
        if (grey)
            CudaRunner(job).paint(job.size, grey,
                                  TurnedPixel<std::uint8_t>{unturnedGrey, job.size, orientation});
    }

private:
    DeviceBuffer bgr_;
    DeviceBuffer grey_;
};

} // namespace

std::unique_ptr<Pass> makeCudaIngest()
{
    return std::make_unique<FramedPass<CudaRunner, CudaIngest>>();
}

} // namespace kernelcam
