#pragma once

#include <atomic>
#include <mutex>
#include <optional>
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

// This is the gate. Only a program that has passed it can be compiled or tried.
class AllowedProgram {
public:
    // Code that comes with Kernelcam needs no permission. `trust` may be null.
    static std::optional<AllowedProgram> admit(const std::string& text, const CodeTrust* trust);
    // This is for text that the user is typing, or a file that they have named.
    static AllowedProgram ofUsersOwn(std::string text) { return AllowedProgram(std::move(text)); }

    const std::string& text() const { return text_; }

private:
    explicit AllowedProgram(std::string text) : text_(std::move(text)) {}

    std::string text_;
};

} // namespace kernelcam
