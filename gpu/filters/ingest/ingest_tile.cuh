#pragma once

#include "filters/ingest/ingest_run.cuh"

// One block brings one tile of the frame over the bus. Mapped memory is not cached, so every
// access is a 16-byte vector, and neighbouring threads touch neighbouring vectors.
namespace kernelcam {

inline constexpr int tileWidth = 256;
inline constexpr int tileHeight = 16;
inline constexpr int threadsPerTileRow = tileWidth / vectorBytes;
inline constexpr int tileThreads = threadsPerTileRow * tileHeight;

// This many blocks keep the bus full. With more, they all read at once and then all write, and the bus works
// in only one direction at a time.
inline constexpr int blocksOnTheBus = 48;

struct TileGrid {
    int columns;
    int rows;

    explicit TileGrid(Size size)
        : columns(divideRoundingUp(size.width, tileWidth)), rows(divideRoundingUp(size.height, tileHeight))
    {
    }
    KERNELCAM_HOST_DEVICE int count() const { return columns * rows; }
};

// Describes the 16 pixels of a tile that belong to this thread.
struct TileRun {
    int lane; // This is the run's place in its row of the tile.
    int row;  // This is that row's place in the tile.
    int left; // These are the tile's first column and row.
    int top;

    __device__ TileRun(TileGrid grid, int tile)
        : lane(static_cast<int>(threadIdx.x) % threadsPerTileRow),
          row(static_cast<int>(threadIdx.x) / threadsPerTileRow), left(tile % grid.columns * tileWidth),
          top(tile / grid.columns * tileHeight)
    {
    }
    __device__ Point corner() const { return {left, top}; }
    __device__ int x() const { return left + lane * vectorBytes; }
    __device__ int y() const { return top + row; }
    __device__ bool isInside(Size size) const { return x() < size.width && y() < size.height; }
};

// A row's threads load bytes in the order that suits the bus, and use this shared memory to sort them into
// pixels. They are in one warp.
using TileExchange = uint4[tileHeight][3 * threadsPerTileRow];

struct IngestArguments {
    ImageView frame;
    YuvMatrix matrix;
    Size size;
    Target source;
    Target grey;
    bool mirrors; // See isMirroredInRuns().

    IngestArguments(const ImageView& image, Target sourceTarget, Target greyTarget, bool isMirrored = false)
        : frame(image), matrix(YuvMatrix::of(image.layout)), size(image.layout.size()), source(sourceTarget),
          grey(greyTarget), mirrors(isMirrored)
    {
    }
};

// Visits this thread's share of a tile row's vectors, in bus order.
template <int PixelBytes, typename Visit>
__device__ __forceinline__ void forEachRowVector(const TileRun& run, Size size, Visit visit)
{
#pragma unroll
    for (int i = 0; i < PixelBytes; ++i) {
        const int index = i * threadsPerTileRow + run.lane;
        const int offset = run.left * PixelBytes + index * vectorBytes;
        visit(i, index, offset,
              run.y() < size.height && offset >= 0 && offset < roundUp(size.width, 2) * PixelBytes);
    }
}

template <int PixelBytes>
__device__ __forceinline__ Packed<PixelBytes> loadRun(Plane plane, const TileRun& run, Size size,
                                                      TileExchange& exchange)
{
    // All loads are issued before the first is used, so that they share one trip over the bus.
    Packed<PixelBytes> bytes{};
    forEachRowVector<PixelBytes>(run, size, [&](int i, int, int offset, bool inside) {
        if (inside)
            bytes.setVector(i, loadVector(plane.row(run.y()) + offset));
    });
    if constexpr (PixelBytes > 1) {
        forEachRowVector<PixelBytes>(
            run, size, [&](int i, int index, int, bool) { exchange[run.row][index] = bytes.vector(i); });
        __syncwarp();
#pragma unroll
        for (int i = 0; i < PixelBytes; ++i)
            bytes.setVector(i, exchange[run.row][run.lane * PixelBytes + i]);
        __syncwarp();
    }
    return bytes;
}

__device__ __forceinline__ void storeBgrRun(const Packed<3>& bgr, const Target& target, const TileRun& run,
                                            Size size, TileExchange& exchange)
{
#pragma unroll
    for (int i = 0; i < 3; ++i)
        exchange[run.row][run.lane * 3 + i] = bgr.vector(i);
    __syncwarp();
    forEachRowVector<3>(run, size, [&](int, int index, int offset, bool inside) {
        if (inside)
            store(target, offset, run.y(), exchange[run.row][index]);
    });
    __syncwarp();
}

// Converts this thread's run, stores the source view if it is wanted, and returns the grey.
template <PixelFormat Format>
__device__ __forceinline__ uint4 ingestRun(const IngestArguments& arguments, const TileRun& run,
                                           TileExchange& exchange)
{
    // The two rows that share chroma also share a warp, so their loads merge into one.
    TileRun read = run;
    if (arguments.mirrors) {
        read.left = arguments.size.width - tileWidth - run.left;
        read.lane = threadsPerTileRow - 1 - run.lane;
    }
    RawRun<Format> raw{};
    if (run.isInside(arguments.size))
        raw.loadChroma(arguments.frame, read.x(), read.y());
    raw.first =
        loadRun<RawRun<Format>::pixelBytes>(arguments.frame.planes[0], read, arguments.size, exchange);

    Packed<3> bgr = raw.toBgr(arguments.matrix);
    if (arguments.mirrors)
        bgr = reversed(bgr);
    if (arguments.source)
        storeBgrRun(bgr, arguments.source, run, arguments.size, exchange);
    return greyOfRun(bgr);
}

} // namespace kernelcam
