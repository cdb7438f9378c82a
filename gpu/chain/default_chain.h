#pragma once

#include "chain/chain.h"

namespace kernelcam {

// Views that belong side by side.
struct Workspace {
    std::string_view title;
    Views views;
    std::string_view preset{}; // The built-in preset that tunes its steps, or adds them.
};

const std::vector<Workspace>& allWorkspaces();
const Views& defaultViews();

// The views that a chain is shown with when none are named: the source and each added step, if it has any.
Views usualViews(const Chain& chain);

// Whether a name belongs to a built-in step, view or key, or to a preset's own keys.
bool isReservedName(std::string_view name);

} // namespace kernelcam
