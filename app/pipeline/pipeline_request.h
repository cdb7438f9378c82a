#pragma once

#include "chain/workspaces.h"
#include "pipeline/chain_overrides.h"

namespace kernelcam {

// Holds all that is asked of each frame. Its owner replaces it as a whole, and the pipeline never changes it.
struct PipelineRequest {
    Chain chain{};
    Views views = defaultViews();
    Views hidden{}; // These are made although they are not visible, so that their steps go on learning.

    // A take's frames bring their own chain and views in place of those above. These two change them.
    ChainOverrides takeChanges{};
    Views takeViews{}; // If it is empty, the take's own are shown.

    bool wantsExplanations = false; // Also make the views that a pixel's value is worked out from.
    std::optional<Point> probe{};   // Steps report what they have learnt about this pixel.
    std::string probedView{};       // The pixel is one of this view.
    std::string histogramOf{};
    std::optional<Chain> pinned{}; // It is shown to the left of the wipe.
    double wipe = 0.5;             // This is a fraction of the width.

    bool operator==(const PipelineRequest&) const = default;
};

} // namespace kernelcam
