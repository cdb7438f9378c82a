#pragma once

#include <atomic>
#include <mutex>
#include <set>
#include <string>

namespace kernelcam {

// Remembers the code that the user has agreed to run. Code that merely arrives inside a preset, a snapshot or
// a take must not run before the user agrees.
// Threads: any.
class CodeTrust {
public:
    void allowAll() { allowsAll_ = true; }

    void allow(const std::string& text)
    {
        const std::scoped_lock lock(mutex_);
        texts_.insert(text);
    }

    bool allows(const std::string& text) const
    {
        const std::scoped_lock lock(mutex_);
        return allowsAll_ || texts_.contains(text);
    }

private:
    std::atomic<bool> allowsAll_ = false;
    mutable std::mutex mutex_;
    std::set<std::string> texts_;
};

} // namespace kernelcam
