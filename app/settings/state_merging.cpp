#include "settings/state_merging.h"

#include "chain/preset.h"

namespace kernelcam {
namespace {

template <typename Value> void mergeValue(Value& value, const Value& before, const Value& after)
{
    if (after != before)
        value = after;
}

// This takes a list or a map. An entry that has changed is removed and then added.
template <typename Entries> void mergeEntries(Entries& entries, const Entries& before, const Entries& after)
{
    if (entries == before) {
        entries = after;
        return;
    }
    const auto isIn = [](const Entries& all, const auto& entry) {
        return std::ranges::find(all, entry) != all.end();
    };
    std::erase_if(entries, [&](const auto& entry) { return isIn(before, entry) && !isIn(after, entry); });
    for (const auto& entry : after) {
        if (isIn(before, entry) || isIn(entries, entry))
            continue;
        if constexpr (requires { entries.push_back(entry); })
            entries.push_back(entry);
        else
            entries.insert_or_assign(entry.first, entry.second);
    }
}

// The changes of two windows may not fit together, as when one removes a step that the other's new step
// reads.
Chain mergedChain(const Chain& chain, const Chain& before, const Chain& after)
try {
    if (chain == before)
        return after;
    std::vector<Step> steps = chain.steps();
    std::erase_if(steps, [&](const Step& step) {
        return std::ranges::count(before.addedSteps(), step.name, &Step::name) > 0 &&
               std::ranges::count(after.addedSteps(), step.name, &Step::name) == 0;
    });
    for (const Step& step : after.steps()) {
        if (contains(before.steps(), step))
            continue;
        const auto isSame = [&](const Step& other) {
            return other.recipe == step.recipe && (step.isStandard() || other.name == step.name);
        };
        if (const auto same = std::ranges::find_if(steps, isSame); same != steps.end())
            *same = step;
        else
            steps.push_back(step);
    }
    Settings options = chain.options();
    mergeValue(options, before.options(), after.options());
    // Reading it back shows that it is within a chain's limits.
    return parsePreset(formatPreset(Chain(std::move(steps), options), {}), "the merged chain").chain;
} catch (const UsageError&) {
    return after;
}

} // namespace

SavedState withChangesApplied(SavedState state, const SavedState& before, const SavedState& after)
{
    const auto values = [](auto& into, const auto& from, const auto& to, auto... members) {
        (mergeValue(into.*members, from.*members, to.*members), ...);
    };
    const auto entries = [](auto& into, const auto& from, const auto& to, auto... members) {
        (mergeEntries(into.*members, from.*members, to.*members), ...);
    };
    values(state, before, after, &SavedState::lastSource, &SavedState::recentFiles, &SavedState::recording,
           &SavedState::loop);
    values(state.layout, before.layout, after.layout, &SavedLayout::geometry, &SavedLayout::showsPanel,
           &SavedLayout::overlay, &SavedLayout::textScale, &SavedLayout::docksArithmetic);
    values(state.layout.tiling, before.layout.tiling, after.layout.tiling, &Tiling::workspace);
    values(state.code, before.code, after.code, &SavedCode::fontSize, &SavedCode::showsEditor);
    entries(state, before, after, &SavedState::cameras);
    entries(state.layout, before.layout, after.layout, &SavedLayout::visitedWorkspaces);
    entries(state.layout.tiling, before.layout.tiling, after.layout.tiling, &Tiling::tiles);
    entries(state.code, before.code, after.code, &SavedCode::drafts, &SavedCode::trusted, &SavedCode::files,
            &SavedCode::fileDigests, &SavedCode::answers, &SavedCode::passed);

    state.chain = mergedChain(state.chain, before.chain, after.chain);
    for (auto& [workspace, views] : state.layout.tiling.tiles)
        views = state.chain.existing(views);
    return state;
}

} // namespace kernelcam
