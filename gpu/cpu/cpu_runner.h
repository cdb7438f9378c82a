#pragma once

#include "core/atomics.h"
#include "core/byte_rows.h"
#include "core/runner.h"
#include "cpu/cpu_buffer.h"
#include "cpu/row_buffer.h"
#include "cpu/simd.h"
#include "cpu/threads.h"

#include <cstring>

// This promises the compiler that the rows which are written never overlap those that are read.
#if defined(__GNUC__) && !defined(__clang__)
#define KERNELCAM_INDEPENDENT _Pragma("GCC ivdep")
#else
#define KERNELCAM_INDEPENDENT
#endif

namespace kernelcam {

// Has the operations from which a pass is written once for both engines. CudaRunner has the same ones. The
// functions that they take are copied, run in any order and in parallel, and see all that earlier operations
// wrote.
class CpuRunner {
public:
    using Buffer = CpuBuffer;
    using ResultBuffer = CpuBuffer; // Functions write it, and Pass::report() reads it as ordinary memory.

    // A core does best with long runs of pixels, and a GPU's thread with short ones.
    static constexpr bool isGpu = false;

    explicit CpuRunner(const Job& /*job*/) {}

    // A function uses a ResultBuffer at the address that `reach` gives. Call `upload` after the host has
    // written the buffer, and `download` after a function has, because a GPU may be working on a copy.
    template <typename T> static T* reach(const ResultBuffer& buffer) { return buffer.as<T>(); }
    void upload(const ResultBuffer& /*buffer*/) const {}
    void download(const ResultBuffer& /*buffer*/) const {}

    // Calls `work(top, bottom, floatsInAVector)`.
    template <typename Work> static void forEachWideBand(Size size, const Work& work)
    {
        forEachBand(size, [&](int top, int bottom) {
            withWidestVectors([&](auto width) { work(top, bottom, width); });
        });
    }

    // Calls `function(x, y)` for each position. If the function has an `inner(x, y)`, that is called instead
    // wherever the border is at least its radius away.
    template <WellFormedGridFunction Function> void forEach(Size size, const Function& function) const
    {
        forEachWideBand(size, [&](int top, int bottom, auto) {
            for (int y = top; y < bottom; ++y)
                walkRow(function, size, y, [](int, auto call) { call(); });
        });
    }

    // Does the same on one thread, row by row. Only this runner has it.
    template <GridFunction Function> void forEachInOrder(Size size, const Function& function) const
    {
        withWidestVectors([&](auto) {
            for (int y = 0; y < size.height; ++y)
                walkRow(function, size, y, [](int, auto call) { call(); });
        });
    }

    // Calls `function(run, y)` for each run of `Length` pixels in each row. A row's last run may be short.
    template <int Length, GridFunction Function> void forEachRun(Size size, const Function& function) const
    {
        forEachWideBand(size, [&](int top, int bottom, auto) {
            const Function local = function;
            for (int y = top; y < bottom; ++y) {
                for (int run = 0; run * Length < size.width; ++run)
                    local(run, y);
            }
        });
    }

    // Fills a padded plane with `painter(x, y)`, whatever type that returns. A painter may have an inner()
    // too.
    template <Painter Function> void paint(Size size, const Target& target, const Function& painter) const
    {
        forEachWideBand(size, [&](int top, int bottom, auto) {
            for (int y = top; y < bottom; ++y) {
                auto* out = target.work.rowOf<decltype(painter(0, 0))>(y);
                walkRow(painter, size, y, [out](int x, auto call) { put(out[x], call()); });
            }
        });
    }

    // Fills a padded plane with `formula(pixels...)`, given the inputs' pixels at each place.
    template <typename Formula, typename... Pixels>
    void map(Size size, const Target& target, const Formula& formula, PlaneOf<Pixels>... inputs) const
    {
        paint(size, target,
              [=](int x, int y) { return formula(inputs.plane.template rowOf<Pixels>(y)[x]...); });
    }

    // Does the same for a formula of bytes that works in 32 bits. The bytes are taken from whole words, which
    // is quicker than widening and narrowing them.
    template <typename Formula, typename... Bytes>
    void mapByWords(Size size, const Target& target, const Formula& formula, PlaneOf<Bytes>... inputs) const
    {
        paint({divideRoundingUp(size.width, 4), size.height}, target, [=](int x, int y) {
            std::uint32_t word = 0;
            KERNELCAM_UNROLL
            for (int shift = 0; shift < 32; shift += 8)
                word |= static_cast<std::uint32_t>(formula(static_cast<int>(
                            inputs.plane.template rowOf<std::uint32_t>(y)[x] >> shift & 255)...))
                        << shift;
            return word;
        });
    }

    // Filters each channel of a picture by a formula that reads a small square.
    template <TwoStageFormula Formula>
    void filter(const ByteRows& input, const Target& target, const Formula& formula) const
    {
        constexpr int radius = Formula::radius;
        forEachWideBand(input.size, [&](int top, int bottom, auto) {
            const int bytes = input.rowBytes();
            const int channels = input.channels;
            std::array<RowBuffer<std::uint8_t>, Formula::kept> columns;
            for (int y = top; y < bottom; ++y) {
                std::array<const std::uint8_t*, 2 * radius + 1> rows;
                for (int dy = -radius; dy <= radius; ++dy)
                    rows[radius + dy] = input.row(y + dy);
                KERNELCAM_INDEPENDENT
                for (int x = 0; x < bytes; ++x) {
                    const auto values = formula.ofLine([&](int dy) { return rows[radius + dy][x]; });
                    for (int i = 0; i < Formula::kept; ++i)
                        *columns[i].at(x) = values[i];
                }
                for (auto& column : columns)
                    input.extend(column.at(), radius);
                std::uint8_t* out = target.work.row(y);
                KERNELCAM_INDEPENDENT
                for (int x = 0; x < bytes; ++x)
                    out[x] =
                        formula.ofLines([&](int dx, int i) { return *columns[i].at(x + channels * dx); });
            }
        });
    }

    // Fills several histograms at once. `levels(x, y)` returns an array with one level for each histogram. If
    // there are several tiles of that size side by side, each has histograms of its own.
    template <typename Levels>
    void countLevels(Size size, LevelCounts* tables, const Levels& levels, Size tiles = {1, 1}) const
    {
        constexpr int count = std::tuple_size_v<decltype(levels(0, 0))>;
        clear(tables, count * tiles.width * tiles.height * sizeof(LevelCounts));
        forEachWideBand(
            {size.width * tiles.width, size.height * tiles.height}, [&](int top, int bottom, auto) {
                const Levels local = levels;
                for (int tile = top / size.height * tiles.width; tile / tiles.width * size.height < bottom;
                     ++tile) {
                    const Point first{tile % tiles.width * size.width, tile / tiles.width * size.height};
                    // Neighbouring pixels are often equal, and their increments of one counter would wait for
                    // each other. So there are several copies.
                    constexpr int copies = 4;
                    std::array<std::array<LevelCounts, count>, copies> partial{};
                    for (int y = greater(top, first.y); y < lesser(bottom, first.y + size.height); ++y) {
                        const auto add = [&](int x, int copy) {
                            const auto pixel = local(x, y);
                            for (int table = 0; table < count; ++table)
                                ++partial[copy][table][pixel[table]];
                        };
                        int x = first.x;
                        const int end = x + size.width;
                        for (; x + copies <= end; x += copies)
                            add(x, 0), add(x + 1, 1), add(x + 2, 2), add(x + 3, 3);
                        for (; x < end; ++x)
                            add(x, 0);
                    }
                    for (int i = 0; i < count * levelCount; ++i) {
                        std::uint32_t sum = 0;
                        for (const auto& copy : partial)
                            sum += copy[i / levelCount][i % levelCount];
                        if (sum != 0)
                            sharedAdd(tables[tile * count + i / levelCount][i % levelCount], sum);
                    }
                }
            });
    }

    void clear(void* memory, std::size_t bytes) const { std::memset(memory, 0, bytes); }

    // `from` may be ordinary memory, which can then be reused at once.
    void copy(void* to, const void* from, std::size_t bytes) const { std::memcpy(to, from, bytes); }

    // Returns once all the operations so far are done. A pass calls it only if the host must see a result
    // first.
    void wait() const {}

    // Reads a result, for Pass::report().
    template <typename T> T read(const T* memory) const { return *memory; }

private:
    // This copies field by field, because the compiler vectorises that, but not a copy of the whole
    // structure.
    static void put(Colour& to, Colour from)
    {
        to.b = from.b;
        to.g = from.g;
        to.r = from.r;
    }
    static void put(Vector& to, Vector from)
    {
        to.x = from.x;
        to.y = from.y;
    }
    template <typename Pixel> static void put(Pixel& to, Pixel from) { to = from; }

    template <typename Function, typename Use>
    static void walkRow(const Function& original, Size size, int y, Use use)
    {
        // With a local copy, the compiler knows that no store changes the function.
        const Function function = original;
        int x = 0;
        if constexpr (HasInRow<Function>) {
            const auto inRow = function.inRow(y);
            KERNELCAM_INDEPENDENT
            for (; x < size.width; ++x)
                use(x, [&] { return inRow(x); });
            return;
        } else if constexpr (HasInner<Function>) {
            constexpr int radius = Function::radius;
            if (y >= radius && y < size.height - radius && size.width > radius) {
                for (; x < radius; ++x)
                    use(x, [&] { return function(x, y); });
                KERNELCAM_INDEPENDENT
                for (; x < size.width - radius; ++x)
                    use(x, [&] { return function.inner(x, y); });
            }
        }
        KERNELCAM_INDEPENDENT
        for (; x < size.width; ++x)
            use(x, [&] { return function(x, y); });
    }
};

template <template <typename> class RunnerPass> std::unique_ptr<Pass> onCpu()
{
    return std::make_unique<RunnerPass<CpuRunner>>();
}

} // namespace kernelcam
