#pragma once

#include "core/colour.h"
#include "core/runner.h"
#include "filters/levels/levels.h"
#include <utility>
#include <vector>

namespace kernelcam {

struct LevelOfByte {
    const Colour* table;

    KERNELCAM_HOST_DEVICE std::uint8_t operator()(std::uint8_t level) const { return table[level].g; }
};

template <PassRunner Runner> class LevelsPass final : public Pass {
public:
    void run(const Job& job) override
    {
        const Runner runner(job);
        // As a kernel's argument the table would be in constant memory, which serves one entry at a time.
        table_.resize(sizeof(LevelTable));
        auto* table = table_.template as<Colour>();
        if (std::exchange(settings_, job.settings) != job.settings) {
            runner.copy(table, levelTableOf(job.settings).data(), sizeof(LevelTable));
            pairs_.clear();
        }

        const Plane input = job.input();
        if (!hasFalseColours(job.settings)) {
            // Each byte is replaced alike, so a colour row is treated as a grey one of three times the width.
            const Size bytes{job.inputs[0].layout.rowBytes(0), job.size.height};
            if constexpr (Runner::isGpu)
                runner.map(bytes, job.output(), LevelOfByte{table}, BytePlane{input});
            else
                replacePairs(job, bytes, table);
        } else if (job.inputIsColour()) {
            runner.map(
                job.size, job.output(),
                [=] KERNELCAM_SHARED(const Colour& colour) {
                    return table[greyOf({colour.b, colour.g, colour.r})];
                },
                ColourPlane{input});
        } else {
            runner.map(
                job.size, job.output(), [=] KERNELCAM_SHARED(std::uint8_t level) { return table[level]; },
                BytePlane{input});
        }
    }

private:
    // A CPU cannot look up a vector of bytes, so it looks up two bytes at once. Neighbours are mostly alike,
    // so the entries that a picture uses stay in the cache.
    void replacePairs(const Job& job, Size bytes, const Colour* table)
    {
        for (std::size_t pair = pairs_.size(); pair < std::size_t{levelCount} * levelCount; ++pair)
            pairs_.push_back(table[pair / levelCount].g * levelCount + table[pair % levelCount].g);
        Runner(job).map(
            {divideRoundingUp(bytes.width, 2), bytes.height}, job.output(),
            [pairs = pairs_.data()](std::uint16_t pair) { return pairs[pair]; },
            PlaneOf<std::uint16_t>{job.input()});
    }

    std::vector<std::uint16_t> pairs_;
    std::optional<Settings> settings_; // The table was made from these.
    typename Runner::Buffer table_;
};

KERNELCAM_GPU_PASS(LevelsPass)

} // namespace kernelcam
