#include "pipeline/chain_overrides.h"

#include "base/error.h"

namespace kernelcam {

ChainOverrides ChainOverrides::followedBy(ChainChange change, std::string key) const
{
    ChainOverrides longer = *this;
    if (!key.empty() && !entries_.empty() && entries_.back()->key == key)
        longer.entries_.pop_back();
    longer.entries_.push_back(std::make_shared<Entry>(Entry{std::move(change), std::move(key)}));
    return longer;
}

Chain ChainOverrides::applyTo(Chain chain) const
{
    for (const auto& entry : entries_) {
        try {
            chain = entry->change(chain);
        } catch (const UsageError&) {
            continue; // The change was checked against another part of the take, and does not fit this one.
        }
    }
    return chain;
}

} // namespace kernelcam
