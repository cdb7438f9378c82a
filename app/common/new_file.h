#pragma once

#include "common/files.h"

namespace kernelcam {

// Holds a file that is being written. Once it is open it is known by its descriptor, so it may be renamed or
// moved meanwhile. A file that it replaces stays as it is until finish(), and then hands on its permissions.
// Every call throws Error, which names the path as it was given.
class NewFile {
public:
    enum class IfUnfinished : std::uint8_t {
        // The file is of no use until it is whole. If it replaces an old file, it is a hidden scratch file
        // until then.
        Discard,
        // The file is a recording. If it replaces an old file, it is "NAME (unfinished).EXT" until it is
        // finished.
        Keep,
    };

    NewFile(Path path, IfExists ifExists, IfUnfinished ifUnfinished);
    NewFile(const NewFile&) = delete;
    NewFile& operator=(const NewFile&) = delete;
    ~NewFile();

    const Path& path() const { return path_; }
    const Descriptor& descriptor() const { return file_; }
    bool standsBesideOldFile() const { return !standIn_.empty(); }

    // Returns a name by which a library can open this very file, wherever it is now.
    Path handle() const;
    // Returns where an ordinary file is now. Throws if it has been deleted.
    Path place() const;

    void finish();

    // Removes the scratch files whose writer has died. Unfinished recordings are never removed.
    static void clearScratchFiles(const Path& folder);

private:
    void openStandIn();

    Path path_;
    Path target_;
    Path standIn_; // If the target existed, the file was made under this name.
    IfUnfinished ifUnfinished_;
    Descriptor file_;
    bool isOrdinary_ = true; // This is false for a pipe or a device.
    bool isFinished_ = false;
};

} // namespace kernelcam
