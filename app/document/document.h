#pragma once

#include "document/state_store.h"
#include "pipeline/chain_overrides.h"

#include <deque>

namespace kernelcam {

// A document is one piece of work: a chain with its kernels, the tiles that show it, and one undo history for
// those and for the slides. ChainEditor and Arrangement make the changes to it.
struct Document {
    // Holds what one edit replaced. A part that the edit left alone is empty.
    struct Version {
        std::optional<std::pair<Chain, ChainOverrides>> chain{};
        std::optional<Tiling> tiling{};
        // This exchanges the slides with those that it holds, so calling it again redoes the edit.
        std::function<void()> swapSlides{};
    };

    // A take's chain is that of its current frame, and the user's changes to it are kept apart from it.
    Chain chain{};
    ChainOverrides overrides{};
    Tiling tiling{};
    bool hasChosenViews = false; // The user has chosen views in place of a take's own.
    std::deque<Version> past{};
    std::deque<Version> future{};
};

// Holds the user's own document, and any that a show or a take has opened in front of it. Only the user's own
// is saved, so nothing has to be put back when another closes, even if the program is killed. Threads: the
// GUI's.
class Documents {
public:
    explicit Documents(StateStore& store);

    Document& front() { return hasTake_ ? take_ : live(); }
    // Returns the document for any source but a take.
    Document& live() { return hasShow_ ? show_ : own_; }
    bool hasTake() const { return hasTake_; }
    bool hasShow() const { return hasShow_; }

    // Each starts as a copy of the document behind it, with no history.
    void openShow();
    void openTake();
    // If `isKept`, the show's chain and tiles become the user's own, as one edit that can be undone.
    void closeShow(bool isKept);
    void closeTake();

    void save();

private:
    StateStore& store_;
    Document own_;
    Document show_;
    Document take_;
    bool hasShow_ = false;
    bool hasTake_ = false;
};

} // namespace kernelcam
