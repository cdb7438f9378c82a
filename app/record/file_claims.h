#pragma once

#include "common/files.h"
#include <map>
#include <mutex>
#include <set>

namespace kernelcam {

// The files that one run reads and writes, however their names are spelt, so that no output ruins an input or
// another output.
// Threads: any.
class FileClaims {
public:
    // A playlist's entries are inputs too.
    void addInput(const Path& path);

    // `path` may be a numbered series. `owner` is the option that writes it, and may claim it again.
    // Throws UsageError.
    void claim(const Path& path, const std::string& owner);

private:
    using Identity = std::pair<std::uint64_t, std::uint64_t>; // The device and the inode.

    static std::optional<Identity> identityOf(const Path& path);

    std::mutex mutex_;
    std::set<Identity> inputs_;
    std::map<Path, std::string> outputs_; // By their resolved paths.
};

} // namespace kernelcam
