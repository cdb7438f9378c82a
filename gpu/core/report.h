#pragma once

#include "core/image_view.h"
#include "core/table.h"
#include <memory>

#include <optional>
#include <string>
#include <vector>

namespace kernelcam {

struct Param;

// Declares a number that a filter can report about a frame.
struct Quantity {
    std::string_view wording; // The window formats the number with this, as in "{:.1f}% moving".
    // If the filter picks a parameter's value by itself, and this number is that value, this is the
    // parameter.
    const Param* chooses = nullptr;
};

struct Reading {
    const Quantity* quantity;
    double value;
};

enum class StepState : std::uint8_t {
    Fine,
    Learning, // Its results are not to be trusted yet.
    Pending,  // It is not ready, and its views are those of an earlier frame, or blank.
    Limited,  // It found more than its table can hold.
    Refused,  // It could not do its work, and its views are blank.
};

struct StepStatus {
    StepState state = StepState::Fine;
    std::int64_t framesLearnt = 0;
    std::int64_t framesToLearn = 0;
    std::string reason{}; // This says why the step is refused, limited or pending.

    static StepStatus refused(std::string why) { return {StepState::Refused, 0, 0, std::move(why)}; }
};

inline constexpr int levelCount = 256;
using LevelCounts = std::array<std::uint32_t, levelCount>;

// Counts the levels of a view. A colour view is counted in grey.
struct Histogram {
    LevelCounts counts;
    int min;
    int max;
    double mean;
};

// Gives the time of one part of a pass, such as a layer of a network.
struct PartTime {
    std::string name;
    double ms;
    bool isShown; // One of the step's views shows this part.
};

// A report is all that a step has to say about one frame, apart from its views.
struct Report {
    StepStatus status{};
    std::vector<Reading> readings{};
    // This is what the step has learnt about the probed pixel. Only the step's own explanation reads it.
    std::vector<float> probed{};
    std::optional<Histogram> histogram{};
    std::shared_ptr<const Table> table{};
    std::vector<std::string>
        notes{};           // These are doubts about the step that stay the same from frame to frame.
    std::string printed{}; // A user's kernel printed this.
    // This replaces the pass's measured time, if much of that was spent waiting for another process.
    std::optional<double> ownMs{};
    std::vector<PartTime> parts{}; // These come only with the readings.
};

} // namespace kernelcam
