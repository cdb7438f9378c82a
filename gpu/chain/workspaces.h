#pragma once

#include "chain/chain.h"

namespace kernelcam {

// A workspace is a set of views that belong side by side, and remembers the user's changes to them. The first
// few have tabs. The others are reached through their presets in the gallery.
struct Workspace {
    std::string_view title; // Saved state holds this, so it can never change.
    Views views;
    std::string_view preset;  // This built-in preset tunes the workspace's steps, or adds them.
    std::string_view scene{}; // This shows what it is for, where the demo scene would not.
    std::string_view hint{};  // This says what to do first.
    std::string_view tab{};
};

const std::vector<Workspace>& allWorkspaces();
const Views& defaultViews();

// Returns the views to show when none are named. If the user has added steps, these are the source and each
// of those steps.
Views usualViews(const Chain& chain);

} // namespace kernelcam
