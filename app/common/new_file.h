#pragma once

#include "common/files.h"

namespace kernelcam {

// A file that is being written. Once it is open it is known by its descriptor, so it may be renamed or moved
// meanwhile. A file that it replaces stays as it is until finish(), and then hands on its permissions.
// Every call throws Error, which names the path as it was given.
class NewFile {
public:
    enum class IfUnfinished : std::uint8_t {
        Discard, // It is of no use until it is whole. Beside an old file, it is a hidden scratch file until
                 // then.
        Keep,    // It is a recording. Beside an old file, it is "NAME (unfinished).EXT" until it is finished.
    };

    NewFile(Path path, IfExists ifExists, IfUnfinished ifUnfinished);
    NewFile(const NewFile&) = delete;
    NewFile& operator=(const NewFile&) = delete;
    ~NewFile();

    const Path& path() const { return path_; }
    const Descriptor& descriptor() const { return file_; }
    bool standsBesideOldFile() const { return !standIn_.empty(); }

    // A name by which a library can open this very file, wherever it is now.
    Path handle() const;
    // Where it is now, if it is an ordinary file. Throws if it has been deleted.
    Path place() const;

    void finish();

    // Removes those whose writer has died. Unfinished recordings are never removed.
    static void clearScratchFiles(const Path& folder);

private:
    void openStandIn();

    Path path_;
    Path target_;
    Path standIn_; // The name that it was made under, if the target existed.
    IfUnfinished ifUnfinished_;
    Descriptor file_;
    bool isOrdinary_ = true; // It is no pipe and no device.
    bool isFinished_ = false;
};

} // namespace kernelcam
