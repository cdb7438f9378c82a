#pragma once

#include "chain/edit.h"

// What lies behind some views of a chain.
namespace kernelcam {

struct StepPass {
    const Step* step;
    const PassInfo* pass;

    bool operator==(const StepPass&) const = default;
};

// The passes that make them, in running order, as if nothing were fused.
std::vector<StepPass> passesBehind(const Chain& chain, const Views& views);

struct StepControls {
    const Step* step;
    std::vector<const Param*> params; // Those that would change the views, with its input first.

    bool operator==(const StepControls&) const = default;
};

// The steps that they come from, in running order. A bypassed step is among them, and so is a step that
// others only follow.
std::vector<StepControls> stepsBehind(const Chain& chain, const Views& views);

// The views from which their pixels can be explained.
Views viewsThatExplain(const Chain& chain, const Views& views);

// The tables of the steps that they come from, in running order.
Views tablesBehind(const Chain& chain, const Views& views);

// The longest memory of any pass behind them.
Memory memoryBehind(const Chain& chain, const Views& views);

// An edit of the default chain that gives these views. It is the shortest one, unless it is to name defaults
// too.
Edit editThatGives(const Chain& chain, const Views& views, bool namesDefaults = false);

// The views that a step could read without making a loop.
Views possibleInputs(const Chain& chain, const Step& step);

} // namespace kernelcam
