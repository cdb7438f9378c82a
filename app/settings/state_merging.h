#pragma once

#include "settings/saved_state.h"

namespace kernelcam {

// Several windows share one file of state. This makes the changes that one of them has made, from `before` to
// `after`, to the state that the others have left. Where two have changed the same thing, this one wins.
SavedState withChangesApplied(SavedState state, const SavedState& before, const SavedState& after);

} // namespace kernelcam
