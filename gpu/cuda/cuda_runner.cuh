#pragma once

#include "core/runner.h"
#include "cuda/byte_tiles.cuh"
#include "cuda/check.h"
#include "cuda/device_buffer.h"
#include "cuda/vectors.cuh"

namespace kernelcam {

inline constexpr int stripWidth = 256;

// A strip gathers rows of a block's pixels in shared memory, so that they can be written in whole vectors,
// which the bus carries fastest.
template <typename Pixel, int Rows> struct Strip {
    static constexpr int vectorsPerRow = stripWidth * sizeof(Pixel) / vectorBytes;

    uint4 vectors[Rows][vectorsPerRow];

    __device__ Pixel& at(int x, int row) { return reinterpret_cast<Pixel*>(vectors[row])[x]; }

    // Calls `visit(vector, offset, y)` for this thread's share of the vectors that lie inside the picture.
    template <typename Visit> __device__ void forEachVector(Size size, Visit visit)
    {
        for (int i = threadIdx.x; i < Rows * vectorsPerRow; i += stripWidth) {
            const int offset = (blockIdx.x * vectorsPerRow + i % vectorsPerRow) * vectorBytes;
            const int y = blockIdx.y * Rows + i / vectorsPerRow;
            if (offset < size.width * static_cast<int>(sizeof(Pixel)) && y < size.height)
                visit(vectors[i / vectorsPerRow][i % vectorsPerRow], offset, y);
        }
    }

    __device__ void send(const Target& target, Size size)
    {
        __syncthreads();
        forEachVector(size, [&](uint4 vector, int offset, int y) { store(target, offset, y, vector); });
    }

    static dim3 blocksFor(Size size)
    {
        return dim3(divideRoundingUp(size.width, stripWidth), divideRoundingUp(size.height, Rows));
    }
};

template <typename Function>
__global__ void forEachKernel(const Size size, const KERNELCAM_GRID_CONSTANT Function function)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < size.width && y < size.height)
        function(x, y);
}

inline constexpr int paintedRows = 4;

template <typename Pixel, typename Function>
__global__ void __launch_bounds__(stripWidth)
    paintKernel(const Size size, const Target target, const KERNELCAM_GRID_CONSTANT Function painter)
{
    __shared__ Strip<Pixel, paintedRows> strip;
    // A thread beyond the picture repeats a pixel within it, because a branch would make each row's loads
    // wait for those of the row before. For the same reason nothing is stored until all the rows are painted.
    const int x = min(blockIdx.x * stripWidth + threadIdx.x, size.width - 1);
    Pixel pixels[paintedRows];
#pragma unroll
    for (int row = 0; row < paintedRows; ++row)
        pixels[row] = painter(x, min(blockIdx.y * paintedRows + row, size.height - 1));
#pragma unroll
    for (int row = 0; row < paintedRows; ++row)
        strip.at(threadIdx.x, row) = pixels[row];
    strip.send(target, size);
}

// Holds four neighbouring pixels, which fill a whole number of words.
template <typename Pixel> struct FourPixels {
    unsigned words[sizeof(Pixel)];

    __device__ static FourPixels at(PlaneOf<Pixel> input, int x, int y)
    {
        FourPixels four;
#pragma unroll
        for (int i = 0; i < sizeof(Pixel); ++i)
            four.words[i] =
                __ldg(reinterpret_cast<const unsigned*>(input.plane.template rowOf<Pixel>(y) + x) + i);
        return four;
    }

    __device__ Pixel operator[](int i) const
    {
        const auto byte = [this](int place) {
            return static_cast<std::uint8_t>(words[place / 4] >> 8 * (place % 4));
        };
        if constexpr (sizeof(Pixel) == 1)
            return byte(i);
        else
            return {byte(3 * i), byte(3 * i + 1), byte(3 * i + 2)};
    }

    __device__ void add(int place, std::uint8_t byte)
    {
        words[place / 4] |= unsigned{byte} << 8 * (place % 4);
    }
    __device__ void add(int i, Colour colour)
    {
        add(3 * i, colour.b);
        add(3 * i + 1, colour.g);
        add(3 * i + 2, colour.r);
    }
};

inline constexpr int mappedRows = 8;

template <typename Pixel, typename Formula, typename... Inputs>
__device__ FourPixels<Pixel> mapFour(const Formula& formula, const FourPixels<Inputs>&... inputs)
{
    FourPixels<Pixel> four{};
#pragma unroll
    for (int i = 0; i < 4; ++i)
        four.add(i, formula(inputs[i]...));
    return four;
}

template <typename Pixel, typename Formula, typename... Inputs>
__global__ void __launch_bounds__(stripWidth)
    mapKernel(const Size size, const Target target, const Formula formula, const PlaneOf<Inputs>... inputs)
{
    __shared__ Strip<Pixel, mappedRows> strip;
    constexpr int threadsInARow = stripWidth / 4;
    const int column = threadIdx.x % threadsInARow * 4;
    // As in paintKernel, a thread beyond the picture repeats pixels within it.
    const int x = min(blockIdx.x * stripWidth + column, (size.width - 1) / 4 * 4);
#pragma unroll
    for (int turn = 0; turn < mappedRows / 4; ++turn) {
        const int row = 4 * turn + threadIdx.x / threadsInARow;
        const int y = min(blockIdx.y * mappedRows + row, size.height - 1);
        reinterpret_cast<FourPixels<Pixel>&>(strip.at(column, row)) =
            mapFour<Pixel>(formula, FourPixels<Inputs>::at(inputs, x, y)...);
    }
    strip.send(target, size);
}

inline constexpr int countedRows = 16;

// Each block counts a patch in shared memory, and the blocks' counts are then added up.
template <int Count, typename Levels>
__global__ void __launch_bounds__(levelCount)
    countKernel(const Size size, const int tilesAcross, LevelCounts* tables, const Levels levels)
{
    __shared__ unsigned partial[Count][levelCount];
    for (int table = 0; table < Count; ++table)
        partial[table][threadIdx.x] = 0;
    __syncthreads();
    const int x = blockIdx.x * levelCount + threadIdx.x;
    const int left = blockIdx.z % tilesAcross * size.width;
    const int top = blockIdx.z / tilesAcross * size.height;
#pragma unroll 4
    for (int row = 0; row < countedRows; ++row) {
        const int y = blockIdx.y * countedRows + row;
        if (x < size.width && y < size.height) {
            const auto pixel = levels(left + x, top + y);
#pragma unroll
            for (int table = 0; table < Count; ++table)
                atomicAdd(&partial[table][pixel[table]], 1);
        }
    }
    __syncthreads();
    for (int table = 0; table < Count; ++table) {
        if (const unsigned count = partial[table][threadIdx.x])
            atomicAdd(&tables[blockIdx.z * Count + table][threadIdx.x], count);
    }
}

// Has CpuRunner's operations, and queues each as one launch. The functions that they take should read device
// memory only.
class CudaRunner {
public:
    using Buffer = DeviceBuffer;
    using ResultBuffer = PinnedBuffer;

    static constexpr bool isGpu = true;

    explicit CudaRunner(const Job& job) : stream_(job.stream), crossesBus_(job.crossesBus) {}

    cudaStream_t stream() const { return stream_; }
    bool crossesBus() const { return crossesBus_; }

    template <WellFormedGridFunction Function> void forEach(Size size, const Function& function) const
    {
        constexpr int across = 32;
        constexpr int down = 4;
        const dim3 blocks(divideRoundingUp(size.width, across), divideRoundingUp(size.height, down));
        forEachKernel<<<blocks, dim3(across, down), 0, stream_>>>(size, function);
        checkLaunch("filtering");
    }

    template <int Length, GridFunction Function> void forEachRun(Size size, const Function& function) const
    {
        forEach({divideRoundingUp(size.width, Length), size.height}, function);
    }

    template <Painter Function> void paint(Size size, const Target& target, const Function& painter) const
    {
        using Pixel = decltype(painter(0, 0));
        paintKernel<Pixel>
            <<<Strip<Pixel, paintedRows>::blocksFor(size), stripWidth, 0, stream_>>>(size, target, painter);
        checkLaunch("filtering");
    }

    template <typename Formula, typename... Inputs>
    void map(Size size, const Target& target, const Formula& formula, PlaneOf<Inputs>... inputs) const
    {
        using Pixel = decltype(formula(Inputs{}...));
        mapKernel<Pixel><<<Strip<Pixel, mappedRows>::blocksFor(size), stripWidth, 0, stream_>>>(
            size, target, formula, inputs...);
        checkLaunch("filtering");
    }

    // A GPU's `map` always reads whole words.
    template <typename... Arguments>
    void mapByWords(Size size, const Target& target, const Arguments&... arguments) const
    {
        map(size, target, arguments...);
    }

    template <typename Formula>
    void filter(const ByteRows& input, const Target& target, const Formula& formula) const
    {
        const auto kernel = input.channels == 1 ? twoStageKernel<1, Formula> : twoStageKernel<3, Formula>;
        kernel<<<byteTilesFor(input, twoStageRows), dim3(byteTileWords, twoStageRows / twoStageRowsEach), 0,
                 stream_>>>(input, target, formula);
        checkLaunch("filtering");
    }

    template <typename Levels>
    void countLevels(Size size, LevelCounts* tables, const Levels& levels, Size tiles = {1, 1}) const
    {
        constexpr int count = std::tuple_size_v<decltype(levels(0, 0))>;
        const dim3 blocks(divideRoundingUp(size.width, levelCount),
                          divideRoundingUp(size.height, countedRows), tiles.width * tiles.height);
        clear(tables, count * blocks.z * sizeof(LevelCounts));
        countKernel<count><<<blocks, levelCount, 0, stream_>>>(size, tiles.width, tables, levels);
        checkLaunch("counting levels");
    }

    void clear(void* memory, std::size_t bytes) const
    {
        checkCuda(cudaMemsetAsync(memory, 0, bytes, stream_), "clearing memory");
    }

    void copy(void* to, const void* from, std::size_t bytes) const
    {
        checkCuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_), "copying memory");
    }

    template <typename T> static T* reach(const ResultBuffer& buffer)
    {
        return static_cast<T*>(buffer.forKernels());
    }
    void upload(const ResultBuffer& buffer) const { buffer.upload(stream_); }
    void download(const ResultBuffer& buffer) const { buffer.download(stream_); }

    void wait() const { checkCuda(cudaStreamSynchronize(stream_), "filtering"); }

    template <typename T> T read(const T* memory) const
    {
        T value;
        checkCuda(cudaMemcpyAsync(&value, memory, sizeof value, cudaMemcpyDeviceToHost, stream_),
                  "reading a result");
        checkCuda(cudaStreamSynchronize(stream_), "reading a result");
        return value;
    }

private:
    cudaStream_t stream_;
    bool crossesBus_;
};

template <template <typename> class RunnerPass> std::unique_ptr<Pass> onGpu()
{
    return std::make_unique<RunnerPass<CudaRunner>>();
}

} // namespace kernelcam
