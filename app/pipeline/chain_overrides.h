#pragma once

#include "chain/chain.h"
#include <functional>
#include <memory>

namespace kernelcam {

// Makes one chain from another, or throws UsageError.
using ChainChange = std::function<Chain(const Chain&)>;

// Holds what a user has changed in a take. Each of a take's frames has its own chain, so the changes are kept
// as they were made, and are applied again to every frame's chain. A ChainOverrides itself never changes.
class ChainOverrides {
public:
    // If `key` is that of the last change, the new change replaces it, so that dragging a slider stays one
    // change.
    ChainOverrides followedBy(ChainChange change, std::string key = {}) const;

    // A change is left out where it cannot be made, as in a part of the take that does not have its step.
    Chain applyTo(Chain chain) const;

    bool operator==(const ChainOverrides&) const = default;

private:
    struct Entry {
        ChainChange change;
        std::string key;
    };

    std::vector<std::shared_ptr<const Entry>> entries_;
};

} // namespace kernelcam
