#pragma once

#include "show/slide.h"
#include "studio/notices.h"
#include <future>

namespace kernelcam {

// Holds the slides, and makes every change to them. Slides that have not been saved are kept in a draft,
// which comes back at the next start.
// Threads: the GUI's.
class SlideDeck final : public QObject {
    Q_OBJECT

public:
    explicit SlideDeck(Notices& notices) : notices_(notices) {}

    const Slides& slides() const { return slides_; }
    int count() const { return static_cast<int>(slides_.size()); }
    const Path& file() const
    {
        return file_;
    } // It is empty unless they are from a file, or were saved to one.
    static Path draftFolder();

    void openDraft();
    void replace(Slides slides, Path file);
    void saveAs(const Path& file); // It returns at once, as there may be large files to copy.

    // Returns a slide together with all that it inherits from the earlier ones.
    Slide whole(int index) const;

    void insert(int index, Slide slide);
    void edit(int index, const std::function<void(Slide&)>& change);
    // Both keep each of the other slides as it looked.
    void move(int from, int to);
    void remove(int index);

Q_SIGNALS:
    void changed();

private:
    void makeEachWhole();
    void noteEdit();

    Notices& notices_;
    Slides slides_;
    Path file_;
    bool ownsDraft_ = false; // If this is false, any draft holds other slides, and must not be lost.
    std::uint64_t editCount_ = 0;
    std::future<void> saving_;
};

} // namespace kernelcam
