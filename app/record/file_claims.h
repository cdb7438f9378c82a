#pragma once

#include "record/output_names.h"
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

    // Its owner may claim it again. Throws UsageError.
    void claim(const OutputName& name);

private:
    using Identity = std::pair<std::uint64_t, std::uint64_t>; // The device and the inode.

    static std::optional<Identity> identityOf(const Path& path);

    std::mutex mutex_;
    std::set<Identity> inputs_;
    // By their resolved paths. A batch may have thousands of single files, and has few series.
    std::map<Path, std::string> outputs_;
    std::map<Path, OutputName> series_;
};

} // namespace kernelcam
