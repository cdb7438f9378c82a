#pragma once

#include "chain/chain.h"
#include <functional>
#include <memory>

namespace kernelcam {

// Makes one chain from another, or throws UsageError.
using ChainChange = std::function<Chain(const Chain&)>;

// What a user has changed in a take. Each of a take's frames has its own chain, so the changes are kept as
// they were made, and are made again to every frame's. A Retuning itself never changes.
class Retuning {
public:
    // If `key` is that of the last change, this takes its place, so that a slider's drag stays one change.
    Retuning followedBy(ChainChange change, std::string key = {}) const;

    // A change is left out where it cannot be made, as in a part of the take that does not have its step.
    Chain applyTo(Chain chain) const;

    bool operator==(const Retuning&) const = default;

private:
    struct Entry {
        ChainChange change;
        std::string key;
    };

    std::vector<std::shared_ptr<const Entry>> entries_;
};

} // namespace kernelcam
