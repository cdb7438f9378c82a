#pragma once

#include "core/filter.h"

namespace kernelcam {

// The least work that gives some views of one chain, or of two that are compared. Planes are known by number.
struct Plan {
    static constexpr int framePlane = 0;

    struct PlaneUse {
        PixelFormat format;
        bool isWanted = false; // It goes back to the caller.
        bool isRead = false;   // A pass reads it.
        int buffer = -1;       // The engine's memory that holds it, which other planes use before and after.
    };

    // One run of one pass.
    struct Node {
        struct Output {
            const View* view;
            int plane;
        };

        const PassInfo* pass;
        std::string step;
        std::string title;
        Settings settings{};
        std::vector<int> inputs{};
        std::vector<Output> outputs{};
        bool isPinned = false; // Only the pinned chain has it.
        bool isShared = false; // It serves both chains.
        bool leadsIn = false;  // It runs for a lead-in too, because it or a later pass remembers frames.
        std::vector<std::string> fusedSteps{}; // The steps whose work it does, if those are several.
        const View* readsView = nullptr;       // What its first input is a view of.

        int planeOf(const View& view) const; // -1 if it does not make that view.
    };

    struct WantedView {
        std::string name;
        int plane;
        bool isPinned;
    };

    // These are given. A rewrite looks at them to see what it may do.
    Size size;
    bool frameIsPooled = false;
    bool crossesBus = false;
    bool mayFuse = true;

    std::vector<PlaneUse> planes{};
    std::vector<Node> nodes{}; // In running order.
    std::vector<WantedView> views{};
    std::vector<PixelFormat> buffers{};

    // Drops the outputs and the nodes that nothing needs, and notes how each plane is used.
    void prune();

    // Gives each plane a buffer that is free from the pass that writes it until its last reader.
    void assignBuffers();
};

// Turns a plan into a faster one that gives the same bytes, if it can. It may leave unneeded work for
// prune().
using PlanRewrite = void (*)(Plan&);

} // namespace kernelcam
