#include "engine/pass_store.h"

#include <utility>

namespace kernelcam {

std::vector<Pass*> PassStore::passesFor(const Plan& plan, const Request& request, CUstream_st* stream)
{
    followRenaming(request.wanted.chain);
    for (Entry& entry : entries_)
        entry.isInUse = false;

    const Settings& frameSettings = chain_.frameStep().settings;
    std::vector<Pass*> passes;
    passes.reserve(plan.nodes.size());
    for (const Plan::Node& node : plan.nodes) {
        Entry* entry = find(node, node.isPinned, frameSettings);
        if (entry == nullptr) {
            entry = &entries_.emplace_back(Entry{node.step, node.pass, node.isPinned, node.readsView,
                                                 frameSettings, node.geometry, (node.pass->*factory_)()});

            if (const auto left = inherited_.extract({node.step, node.pass}); left && !node.isPinned)
                entry->pass->inherit(left.mapped());
            // Until now the two chains have shared one model. From now on each has its own.
            if (const Entry* original = node.isPinned ? find(node, false, frameSettings) : nullptr)
                entry->pass->copyModelFrom(*original->pass, {.settings = node.settings,
                                                             .size = node.geometry.size,
                                                             .continuity = request.continuity,
                                                             .stream = stream});
        }
        entry->isInUse = true;
        passes.push_back(entry->pass.get());
    }
    std::erase_if(entries_, [&](const Entry& entry) {
        return !entry.isInUse && !isWorthKeeping(entry, plan, request);
    });
    inherited_.clear();
    return passes;
}

PassStore::Bequests PassStore::bequests()
{
    Bequests all = inherited_;
    for (const Entry& entry : entries_) {
        if (std::shared_ptr<void> left = entry.isPinned ? nullptr : entry.pass->bequest())
            all[{entry.step, entry.info}] = std::move(left);
    }
    return all;
}

bool PassStore::freeIdleModels()
{
    return std::erase_if(entries_, [](const Entry& entry) { return !entry.isInUse; }) > 0;
}

void PassStore::makeRoomFor(std::string_view step)
{
    if (freeIdleModels())
        std::erase_if(entries_, [&](const Entry& entry) { return entry.step == step; });
}

PassStore::Entry* PassStore::find(const Plan::Node& node, bool isPinned, const Settings& frameSettings)
{
    const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) {
        return entry.info == node.pass && entry.isPinned == isPinned && entry.step == node.step &&
               (node.pass->memory == Memory::None ||
                (entry.readsView == node.readsView && entry.frameSettings == frameSettings &&
                 entry.geometry.matches(node.geometry)));
    });
    return found == entries_.end() ? nullptr : &*found;
}

// A renamed step is recognised from the chains alone, so that a take replays as it ran. Such a step has the
// position and the filter of a step whose name has gone.
void PassStore::followRenaming(const Chain& chain)
{
    const Chain before = std::exchange(chain_, chain);
    if (&before.steps() == &chain.steps() || before.steps().size() != chain.steps().size())
        return;
    for (std::size_t i = 0; i < chain.steps().size(); ++i) {
        const Step& was = before.steps()[i];
        const Step& is = chain.steps()[i];
        if (was.filter != is.filter || chain.findStep(was.name) != nullptr ||
            before.findStep(is.name) != nullptr)
            continue;
        for (Entry& entry : entries_) {
            if (!entry.isPinned && entry.step == was.name)
                entry.step = is.name;
        }
    }
}

bool PassStore::isWorthKeeping(const Entry& idle, const Plan& plan, const Request& request) const
{
    if (idle.info->memory != Memory::Model || request.continuity == Continuity::Fresh ||
        contains(request.restartedSteps, idle.step) || (idle.isPinned && !request.pinned))
        return false;
    const Step* step = (idle.isPinned ? request.pinned->chain : chain_).findStep(idle.step);
    const auto takesItsPlace = [&](const Plan::Node& node) {
        return node.pass == idle.info && node.step == idle.step &&
               (idle.isPinned ? node.isPinned || node.isShared : !node.isPinned);
    };
    return step != nullptr && std::ranges::none_of(plan.nodes, takesItsPlace) &&
           std::ranges::any_of(step->filter->passes,
                               [&](const PassInfo& pass) { return &pass == idle.info; });
}

} // namespace kernelcam
