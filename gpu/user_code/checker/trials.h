#pragma once

#include "user_code/launch_plan.h"
#include "user_code/worker/trial_result.h"
#include "user_code/worker_process.h"

namespace kernelcam {

// Holds what one run of the traced build did.
struct Trial {
    // Says how much of one picture the last launch used.
    struct Use {
        double read = 0; // These two are shares of the pixels that are not near the border.
        double written = 0;
        double strayedRows = 0;
        double largestValue = 0;
        std::size_t unwrittenCount = 0; // No launch wrote this many pixels.
        std::optional<Point> unwrittenInside{};
        std::optional<Point> unwrittenAtBorder{};
    };

    LaunchPlan plan;
    std::shared_ptr<const TrialResult> result;
    std::vector<Use> uses{};

    bool ranWhole() const;
};

// Runs a traced build on noise, in a worker. Throws Error if the worker cannot be used.
class Trials {
public:
    Trials(const KernelFile& file, const std::string& tracedBinary, Settings settings = {});

    Trial run(const KernelReading& reading, Size size, bool findsLines = false);

    // Runs only the block that holds one thread of the last launch.
    Trial probe(LaunchPlan plan, std::array<unsigned, 2> block, unsigned thread);

private:
    Trial send(LaunchPlan plan);
    void fill(const LaunchPlan& plan) const;
    Trial::Use useOf(const Trial& trial, std::size_t slot) const;

    const KernelFile& file_;
    Settings settings_;
    SharedFile pages_;
    SharedFile binary_;
    std::size_t unsentBytes_;
    WorkerProcess worker_;
};

} // namespace kernelcam
