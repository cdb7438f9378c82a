#pragma once

#include "document/state_store.h"
#include "user_code/code_trust.h"

namespace kernelcam {

// Knows which code the user has written or agreed to, and which files the user has chosen, and remembers both
// between runs. Threads: the GUI's.
class CodePermissions {
public:
    CodePermissions(StateStore& store, bool allowsAll);

    std::shared_ptr<const CodeTrust> trust() const { return trust_; }

    bool allows(const std::string& text) const;
    void allow(const std::string& text);

    // Tells the engine of any code in the chain that was allowed in an earlier run. Returns true if there was
    // some.
    bool recall(const Chain& chain);

    // A preset can name any file, so being named is not enough for a file to be watched or written.
    bool isUsersFile(const std::string& path) const;
    void noteUsersFile(const std::string& path);

private:
    StateStore& store_;
    std::shared_ptr<CodeTrust> trust_ = std::make_shared<CodeTrust>();
};

std::string digestOf(const std::string& text);

} // namespace kernelcam
