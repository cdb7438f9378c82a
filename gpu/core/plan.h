#pragma once

#include "core/filter.h"

namespace kernelcam {

// A plan is the least work that gives some views of one chain, or of two chains that are compared. It refers
// to planes by number.
struct Plan {
    static constexpr int framePlane = 0;

    struct PlaneUse {
        PixelFormat format;
        Size size;
        bool isWanted = false; // It goes back to the caller.
        bool isRead = false;   // A pass reads it.
        // This numbers the engine's buffer that holds the plane. Other planes use that buffer before and
        // after.
        int buffer = -1;

        Layout layout() const { return {size.width, size.height, format}; }
    };

    // A node is one run of one pass.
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
        // The node also runs for a Continuity::LeadIn frame, because it or a later pass remembers frames.
        bool leadsIn = false;
        // If the node does the work of several steps, these are their names.
        std::vector<std::string> fusedSteps{};
        const View* readsView = nullptr; // This declares the view that the node's first input comes from.
        Geometry geometry{};             // This is the geometry of the pass's first view.
        Mapping toInput{};

        int planeOf(const View& view) const; // Returns -1 if the node does not make that view.
    };

    struct WantedView {
        std::string name;
        int plane;
        bool isPinned;
    };

    // These are the conditions that the plan is made for. A rewrite looks at them to see what it may do.
    Size size; // This is the size of the source view.
    bool frameIsPooled = false;
    bool crossesBus = false;
    bool mayFuse = true;

    std::vector<PlaneUse> planes{};
    std::vector<Node> nodes{}; // The nodes are in running order.
    std::vector<WantedView> views{};
    std::vector<Layout> buffers{};

    // Drops the outputs and the nodes that nothing needs, and notes how each plane is used.
    void prune();

    // Gives each plane a buffer that is free from the pass that writes it until its last reader.
    void assignBuffers();
};

// Turns a plan into a faster one that gives the same bytes, if it can. It may leave unneeded work for
// prune().
using PlanRewrite = void (*)(Plan&);

} // namespace kernelcam
