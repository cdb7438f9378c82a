#pragma once

#include "common/files.h"
#include "show/slide.h"

namespace kernelcam {

// Is the file that keeps one set of slides until they are saved. That is unsaved.toml, which comes back at
// the next start, unless another window has taken that name. No other slides are ever written over. Threads:
// the GUI's. Every function may throw Error.
class ShowDraft {
public:
    static Path folder();
    static Path usualFile();

    // Returns a draft that will get a dated name, and so will not come back by itself.
    static ShowDraft setAside();

    // Returns the drafts that hold changes which the show does not have, with the newest first.
    static std::vector<Path> changesTo(const Path& show);

    // Goes on with a draft that is there, and returns the show that it holds changes to, if any.
    Path adopt(const Path& file);

    // `origin` is the show that the slides came from, and may be empty. Returns the place to which other
    // slides have been moved to make room, if any were.
    Path write(const Slides& slides, const Path& origin);
    void discard();

private:
    bool isAsLeft() const;

    Path file_;
    std::string text_; // The file had this text when it was last read or written here.
};

} // namespace kernelcam
