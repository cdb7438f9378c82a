#pragma once

#include "drafts/autosave.h"
#include "drafts/show_draft.h"
#include <future>

namespace kernelcam {

// Holds the slides, and makes every change to them. Slides that have not been saved are kept in a draft,
// which comes back at the next start.
// Threads: the GUI's.
class SlideDeck final : public QObject {
    Q_OBJECT

public:
    explicit SlideDeck(Notices& notices);

    const Slides& slides() const { return slides_; }
    int count() const { return static_cast<int>(slides_.size()); }
    // It is empty unless the slides are from a file, or were saved to one.
    const Path& file() const { return file_; }
    std::vector<Path> drafts();
    void flush() { autosave_.flush(); }

    void openDraft();
    void replace(Slides slides, const Path& file); // The file may be a draft.
    void saveAs(const Path& file);                 // It returns at once, as there may be large files to copy.

    // Returns a slide together with all that it inherits from the earlier ones.
    Slide whole(int index) const;

    void insert(int index, Slide slide);
    void put(int index, Slide slide); // This one replaces the slide that is there.
    void edit(int index, const std::function<void(Slide&)>& change);
    // Both keep each of the other slides as it looked.
    void move(int from, int to);
    void remove(int index);
    void swap(Slides& other);

Q_SIGNALS:
    void changed();

private:
    void makeEachWhole();
    void adopt(Slides slides);
    void noteEdit();
    void writeDrafts();

    // These slides were closed before their draft could be written.
    struct Closed {
        Slides slides;
        Path file;
        ShowDraft draft;
    };

    Notices& notices_;
    Slides slides_;
    Path file_;
    ShowDraft draft_;
    bool isInDraft_ = true; // This is false from an edit until the draft has it.
    std::vector<Closed> closed_;
    Autosave autosave_;
    std::uint64_t editCount_ = 0;
    std::future<void> saving_;
};

} // namespace kernelcam
