#include "cpu/cpu_runner.h"
#include "filters/flow/flow_pass.h"

namespace kernelcam {
namespace {

constexpr int iterationsASweep = 7;

// Takes a band's rows through several iterations while they are in cache: each iteration follows
// one row behind the one before. The band works in a copy, with enough of its neighbours' rows.
class Sweep {
public:
    Sweep(const Relaxation& work, int top, int bottom, std::vector<float>& memory)
        : work_(work), width_(work.level.size.width), stride_(work.level.stride + 2 * apron), top_(top),
          bottom_(bottom), first_(std::max(top - work.iterations, 0)),
          end_(std::min(bottom + work.iterations, work.level.size.height))
    {
        memory.resize(std::max<std::size_t>(memory.size(), ringRows * fields * stride_ + apron));
        void* start = memory.data();
        std::size_t space = memory.size() * sizeof(float);
        ring_ = static_cast<float*>(std::align(apron * sizeof(float), 1, start, space));
    }

    void run()
    {
        for (int field = 0; field < fields; ++field)
            std::fill_n(row(first_ - 1, field), width_, 0.0F);
        for (int lead = first_; lead < bottom_ + work_.iterations; ++lead) {
            if (lead < end_)
                load(lead);
            for (int y = lead; y > lead - work_.iterations && y >= first_; --y) {
                if (y < end_)
                    stepFlowRow(y);
                if (y > first_ && y <= end_) {
                    stepDualRow(y - 1, 0);
                    stepDualRow(y - 1, 1);
                }
            }
            if (const int done = lead - work_.iterations; done >= top_)
                store(done);
        }
    }

private:
    static constexpr int fields = 6; // The flow has two fields, and its dual variables have four.
    static constexpr int apron = 8;
    static constexpr int ringRows = iterationsASweep + 2;

    float* row(int y, int field) const
    {
        return ring_ + ((y + ringRows) % ringRows * fields + field) * stride_ + apron;
    }

    void load(int y) const
    {
        for (int field = 0; field < fields; ++field) {
            row(y, field)[-1] = 0;
            if (field >= 2 && work_.dualsAreZero)
                std::fill_n(row(y, field), width_, 0.0F);
            else
                std::copy_n((field < 2 ? work_.flowIn[field] : work_.dualIn[field - 2]) +
                                work_.level.at(0, y),
                            width_, row(y, field));
        }
    }

    void store(int y) const
    {
        for (int field = 0; field < fields; ++field)
            std::copy_n(row(y, field), width_,
                        (field < 2 ? work_.flowOut[field] : work_.dualOut[field - 2]) + work_.level.at(0, y));
    }

    void stepFlowRow(int y) const
    {
        float* u = row(y, 0);
        float* v = row(y, 1);
        const std::array<const float*, 4> dual{row(y, 2), row(y, 3), row(y, 4), row(y, 5)};
        const std::array<const float*, 2> above{row(y - 1, 3), row(y - 1, 5)};
        const int start = work_.level.at(0, y);
        const std::array<const float*, 3> term{work_.terms[0] + start, work_.terms[1] + start,
                                               work_.terms[2] + start};
        const float reach = work_.reach;
        const int width = width_;
        KERNELCAM_INDEPENDENT
        for (int x = 0; x < width; ++x) {
            stepFlow(u[x], v[x], {term[0][x], term[1][x], term[2][x]},
                     dual[0][x] - dual[0][x - 1] + (dual[1][x] - above[0][x]),
                     dual[2][x] - dual[2][x - 1] + (dual[3][x] - above[1][x]), reach);
        }
        u[width] = u[width - 1];
        v[width] = v[width - 1];
    }

    void stepDualRow(int y, int component) const
    {
        const float* flow = row(y, component);
        const float* below = row(std::min(y + 1, end_ - 1), component);
        float* across = row(y, 2 + 2 * component);
        float* down = row(y, 3 + 2 * component);
        const int width = width_;
        KERNELCAM_INDEPENDENT
        for (int x = 0; x < width; ++x)
            stepDual(across[x], down[x], flow[x + 1] - flow[x], below[x] - flow[x]);
    }

    const Relaxation& work_;
    int width_;
    int stride_;
    int top_;
    int bottom_;
    int first_;
    int end_;
    float* ring_;
};

// Treats denormal numbers as zero while it exists. The dual variables die away in flat regions, and
// arithmetic on denormal numbers is many times slower.
class FlushToZero {
public:
#ifdef __x86_64__
    FlushToZero() { __builtin_ia32_ldmxcsr(before_ | 0x8040); }
    FlushToZero(const FlushToZero&) = delete;
    FlushToZero& operator=(const FlushToZero&) = delete;
    ~FlushToZero() { __builtin_ia32_ldmxcsr(before_); }

private:
    unsigned before_ = __builtin_ia32_stmxcsr();
#endif
};

struct CpuSolver {
    static int iterationsAtOnce(const Level& /*level*/) { return iterationsASweep; }

    static void relax(const CpuRunner& runner, const Relaxation& work)
    {
        runner.forEachWideBand(work.level.size, [&](int top, int bottom, auto) {
            thread_local std::vector<float> memory;
            [[maybe_unused]] const FlushToZero flushing;
            Sweep(work, top, bottom, memory).run();
        });
    }

    template <typename Work> static void replay(const CpuRunner& /*runner*/, int /*slot*/, Work work)
    {
        work();
    }
    static void forget() {}
};

} // namespace

std::unique_ptr<Pass> makeCpuFlow()
{
    return std::make_unique<FlowPass<CpuRunner, CpuSolver>>();
}

} // namespace kernelcam
