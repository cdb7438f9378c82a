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
    std::string_view wording;       // How the window says it, as in "{:.1f}% moving".
    const Param* chooses = nullptr; // The parameter whose value this is, when a filter picks that for itself.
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
    std::string reason{}; // Why it refused, was limited or is pending.
};

inline constexpr int levelCount = 256;
using LevelCounts = std::array<std::uint32_t, levelCount>;

// Of a view's levels, or of a colour view's grey.
struct Histogram {
    LevelCounts counts;
    int min;
    int max;
    double mean;
};

// All that a step has to say about one frame, apart from its views.
struct Report {
    StepStatus status{};
    std::vector<Reading> readings{};
    std::vector<float> probed{}; // What it has learnt about the probed pixel, for its own explanation.
    std::optional<Histogram> histogram{};
    std::shared_ptr<const Table> table{};
    std::optional<double>
        ownMs{}; // It stands for the pass's time, if much of that was spent waiting for another process.
};

} // namespace kernelcam
