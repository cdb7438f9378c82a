#pragma once

#include "record/output_names.h"
#include <map>
#include <mutex>
#include <set>

namespace kernelcam {

// Lists the files that one run reads and writes, however their names are spelt, so that no output ruins an
// input or another output.
// Threads: any.
class FileClaims {
public:
    // A playlist's entries are inputs too.
    void addInput(const Path& path);

    // Its owner may claim it again. Throws UsageError.
    void claim(const OutputName& name);

private:
    // A file is identified by its device and its inode.
    using Identity = std::pair<std::uint64_t, std::uint64_t>;

    static std::optional<Identity> identityOf(const Path& path);

    std::mutex mutex_;
    std::set<Identity> inputs_;
    // These are keyed by their resolved paths. A batch may have thousands of single files, but has few
    // series.
    std::map<Path, std::string> outputs_;
    std::map<Path, OutputName> series_;
};

} // namespace kernelcam
