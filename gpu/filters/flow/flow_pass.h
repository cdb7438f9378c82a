#pragma once

#include "core/runner.h"
#include "filters/flow/flow_plan.h"
#include "filters/flow/flow_steps.h"

#include <utility>

namespace kernelcam {

// A solver is one engine's own way to run the inner iterations. Until forget() is called, replay() may repeat
// what it recorded for that slot, in place of calling `work`.
template <typename Solver, typename Runner>
concept FlowSolver =
    requires(Solver solver, const Runner& runner, const Relaxation& relaxation, Level level, void (*work)()) {
        solver.relax(runner, relaxation);
        { solver.iterationsAtOnce(level) } -> std::same_as<int>;
        solver.replay(runner, 0, work);
        solver.forget();
    };

template <PassRunner Runner, FlowSolver<Runner> Solver> class FlowPass final : public Pass {
public:
    void run(const Job& job) override
    {
        const Runner runner(job);
        if (job.continuity == Continuity::Fresh || job.size != size_)
            frames_[0].isKnown = frames_[1].isKnown = false;
        size_ = job.size;
        adopt(runner, FlowPlan::from(job.settings, job.size));
        if (!refusal_.empty()) {
            runner.paint(job.size, job.output(), [] KERNELCAM_SHARED(int, int) { return Vector{0, 0}; });
            return;
        }

        if (job.continuity == Continuity::Next)
            newest_ = 1 - newest_;
        Frame& before = frames_[1 - newest_];
        Frame& after = frames_[newest_];
        remember(runner, job.input(), job.continuity == Continuity::LeadIn ? before : after);
        if (job.continuity == Continuity::LeadIn)
            return;

        const Target target = job.output();
        if (!before.isKnown) {
            runner.paint(job.size, target, [] KERNELCAM_SHARED(int, int) { return Vector{0, 0}; });
            return;
        }
        if (!std::exchange(before.hasPyramid, true))
            buildPyramid(runner, before);
        after.hasPyramid = true;
        solver_.replay(runner, newest_, [&] {
            buildPyramid(runner, after);
            result_ = solve(runner, before.pyramid.template as<float>(), after.pyramid.template as<float>());
        });
        deliver(runner, target);
    }

    void report(const Job& /*job*/, Report& report) override
    {
        if (!refusal_.empty())
            report.status = StepStatus::refused(refusal_);
    }

    void deliver(const Runner& runner, const Target& target)
    {
        const Level finest = plan_.levels.front();
        const Level wide(Size{size_.width, finest.size.height});
        const Resampler enlarge(finest, size_);
        FlowPlanes flow = result_;
        if (wide != finest) {
            widened_.resize(2 * wide.count() * sizeof(float));
            flow = {widened_.template as<float>(), widened_.template as<float>() + wide.count()};
            runner.forEach(wide.size, WidenFlow{enlarge, wide, result_, flow});
        }
        runner.paint(size_, target,
                     HeightenFlow{wide, flow, enlarge.stepY, {1 / enlarge.stepX, 1 / enlarge.stepY}});
    }

    // A frame's grey is kept too, so that other settings can be tried on the same pair of frames.
    struct Frame {
        typename Runner::Buffer grey;
        typename Runner::Buffer pyramid;
        bool isKnown = false;
        bool hasPyramid = false;
    };

    void remember(const Runner& runner, Plane grey, Frame& frame) const
    {
        runner.paint({divideRoundingUp(size_.width, 4), size_.height},
                     {frame.grey.plane(size_, PixelFormat::Grey)},
                     [=] KERNELCAM_SHARED(int quad, int y) { return grey.rowOf<std::uint32_t>(y)[quad]; });
        frame.isKnown = true;
        frame.hasPyramid = false;
    }

    void buildPyramid(const Runner& runner, Frame& frame) const
    {
        const std::vector<Level>& levels = plan_.levels;
        auto* pyramid = frame.pyramid.template as<float>();
        runner.forEach(levels[0].size,
                       Shrinker{frame.grey.plane(size_, PixelFormat::Grey), size_, levels[0], pyramid});
        for (std::size_t i = 1; i < levels.size(); ++i) {
            const Level level = levels[i];
            const Resampler shrink(levels[i - 1], level.size);
            const float* from = pyramid + plan_.startOf(i - 1);
            float* to = pyramid + plan_.startOf(i);
            runner.forEach(level.size,
                           [=] KERNELCAM_SHARED(int x, int y) { to[level.at(x, y)] = shrink(from, x, y); });
        }
    }

    // Solves from the coarsest level to the finest. Returns the planes that hold the flow, which stay the
    // same for as long as the plan does.
    FlowPlanes solve(const Runner& runner, const float* before, const float* after)
    {
        const auto plane = [&](int index) { return planes_.template as<float>() + index * planeStep(); };
        float* warped = plane(0);
        Relaxation work{{},
                        {plane(1), plane(2), plane(3)},
                        {plane(4), plane(5)},
                        {plane(6), plane(7)},
                        {plane(8), plane(9), plane(10), plane(11)},
                        {plane(12), plane(13), plane(14), plane(15)},
                        true,
                        plan_.reach,
                        0};
        for (float* component : work.flowIn)
            runner.clear(component, plan_.levels.back().count() * sizeof(float));

        for (std::size_t i = plan_.levels.size(); i-- > 0;) {
            const Level level = plan_.levels[i];
            if (i + 1 < plan_.levels.size()) {
                const Resampler enlarge(work.level, level.size);
                const FlowPlanes from = work.flowIn;
                const FlowPlanes to = work.flowOut;
                runner.forEach(level.size, [=] KERNELCAM_SHARED(int x, int y) {
                    to[0][level.at(x, y)] = enlarge(from[0], x, y) / enlarge.stepX;
                    to[1][level.at(x, y)] = enlarge(from[1], x, y) / enlarge.stepY;
                });
                std::swap(work.flowIn, work.flowOut);
            }
            work.level = level;
            work.dualsAreZero = true;
            const std::size_t start = plan_.startOf(i);
            for (int warp = 0; warp < plan_.warps; ++warp) {
                runner.forEach(level.size, Warp{level, after + start, work.flowIn, warped});
                runner.forEach(level.size,
                               Neighbourly<Linearise>{
                                   level, {level.size, before + start, warped, work.flowIn, work.terms}});
                relax(runner, work);
                runner.forEach(level.size, Neighbourly<LineMedian<1, 0>>{level, {work.flowIn, work.flowOut}});
                runner.forEach(level.size, Neighbourly<LineMedian<0, 1>>{level, {work.flowOut, work.flowIn}});
            }
        }
        return work.flowIn;
    }

private:
    static constexpr int planeCount = 16;

    // The odd extra length keeps the planes from competing for the same cache sets.
    std::size_t planeStep() const { return plan_.levels.front().count() + 11 * 32; }

    void adopt(const Runner& runner, FlowPlan plan)
    {
        if (plan == plan_ && planned_ == size_)
            return;
        plan_ = std::move(plan);
        planned_ = size_;
        solver_.forget();
        planes_ = {};
        for (Frame& frame : frames_) {
            frame.pyramid = {};
            frame.hasPyramid = false;
        }

        const std::size_t planeBytes = planeCount * planeStep() * sizeof(float);
        const std::size_t pyramidBytes = plan_.startOf(plan_.levels.size()) * sizeof(float);
        const std::size_t bytes = planeBytes + 2 * pyramidBytes;
        refusal_.clear();
        if (bytes <= Runner::Buffer::spareBytes() / 10 * 9 && planes_.tryResize(planeBytes) &&
            frames_[0].pyramid.tryResize(pyramidBytes) && frames_[1].pyramid.tryResize(pyramidBytes)) {
            // The GPU loads pixels in pairs, so at an odd width it also reads one that nothing else writes.
            runner.clear(planes_.template as<float>(), planeBytes);
            return;
        }
        planes_ = {};
        frames_ = {};
        refusal_ = explainFlowRefusal(size_, bytes);
    }

    void relax(const Runner& runner, Relaxation& work)
    {
        int left = plan_.iterations;
        for (int rounds = divideRoundingUp(left, solver_.iterationsAtOnce(work.level)); rounds > 0;
             --rounds) {
            work.iterations = left / rounds;
            left -= work.iterations;
            solver_.relax(runner, work);
            work.dualsAreZero = false;
            std::swap(work.flowIn, work.flowOut);
            std::swap(work.dualIn, work.dualOut);
        }
    }

    Size size_;
    FlowPlan plan_;
    std::string refusal_;
    Size planned_;
    std::array<Frame, 2> frames_;
    int newest_ = 0;
    typename Runner::Buffer planes_;
    typename Runner::Buffer widened_;
    FlowPlanes result_{};
    Solver solver_;
};

} // namespace kernelcam
