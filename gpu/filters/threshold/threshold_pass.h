#pragma once

#include "core/atomics.h"
#include "filters/histogram/histogram_pass.h"
#include "filters/threshold/threshold.h"

namespace kernelcam {

// Returns the variance between the pixels up to `level` and the rest, times a constant.
KERNELCAM_HOST_DEVICE double otsuScore(const LevelCounts& counts, int level)
{
    std::int64_t all = 0;
    std::int64_t allSum = 0;
    std::int64_t dark = 0;
    std::int64_t darkSum = 0;
    KERNELCAM_UNROLL_ON_GPU(32)
    for (int i = 0; i < levelCount; ++i) {
        const std::uint32_t count = counts[i];
        const std::uint32_t darkCount = i <= level ? count : 0;
        const auto weight = static_cast<std::uint64_t>(static_cast<std::uint32_t>(i));
        all += count;
        allSum += static_cast<std::int64_t>(weight * count);
        dark += darkCount;
        darkSum += static_cast<std::int64_t>(weight * darkCount);
    }
    const auto difference = static_cast<double>(allSum * dark - all * darkSum);
    return dark == 0 || dark == all ? 0 : difference * difference / static_cast<double>(dark * (all - dark));
}

struct OtsuState {
    LevelCounts counts;
    std::array<double, levelCount> scores;
    int level;
};

template <PassRunner Runner>
void findOtsuLevel(const Runner& runner, Size size, Plane plane, OtsuState* state)
{
    countBytes(runner, size, plane, &state->counts);
    runner.forEach({levelCount, 1}, [=] KERNELCAM_SHARED(int level, int) {
        state->scores[level] = otsuScore(state->counts, level);
    });
    runner.forEach({1, 1}, [=] KERNELCAM_SHARED(int, int) {
        int best = 0;
        double bestScore = 0;
        KERNELCAM_UNROLL_ON_GPU(32)
        for (int level = 0; level < levelCount; ++level) {
            best = state->scores[level] > bestScore ? level : best;
            bestScore = greater(bestScore, state->scores[level]);
        }
        state->level = best;
    });
}

template <PassRunner Runner> class ThresholdPass final : public Pass {
public:
    void run(const Job& job) override
    {
        const Runner runner(job);
        const BytePlane input{job.input()};
        const Target output = job.output();
        const bool inverts = job.settings.isOn(thresholdInvert);
        if (!job.settings.isOn(thresholdAuto)) {
            const auto level = static_cast<std::uint8_t>(job.settings.whole(thresholdLevel));
            runner.map(
                job.size, output,
                [=] KERNELCAM_SHARED(std::uint8_t own) { return whiteIf((own > level) != inverts); }, input);
            return;
        }
        otsu_.resize(sizeof(OtsuState));
        auto* otsu = otsu_.template as<OtsuState>();
        findOtsuLevel(runner, job.size, input.plane, otsu);
        runner.map(
            job.size, output,
            [=] KERNELCAM_SHARED(std::uint8_t own) {
                return whiteIf((own > static_cast<std::uint8_t>(otsu->level)) != inverts);
            },
            input);
    }

    void report(const Job& job, Report& report) override
    {
        if (!job.wantsReadings || !job.settings.isOn(thresholdAuto))
            return;
        const int level = Runner(job).read(&otsu_.template as<OtsuState>()->level);
        report.readings.push_back({&otsuLevel, 1.0 * level});
    }

private:
    typename Runner::Buffer otsu_;
};

KERNELCAM_GPU_PASS(ThresholdPass)

} // namespace kernelcam
