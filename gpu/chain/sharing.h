#pragma once

#include "chain/chain.h"

#include <functional>

// A chain holds whole paths, and the code of every step. These functions prepare one for a file that may be
// passed on.
namespace kernelcam {

// Returns the paths of the kernels and the pictures that the steps name.
std::vector<std::string> filesNamedBy(const Chain& chain);

// Replaces each of those paths with what `rename` returns for it.
using FileRenamer = std::function<std::string(const Step& step, const Param& param, const std::string& path)>;
Chain withFilesRenamed(const Chain& chain, const FileRenamer& rename);

// Returns the chain as a snapshot or a take of these views holds it. It has no path, and only the code and
// the pictures that the views use. `namePicture` gives each of those pictures its name. The other steps stay,
// so that nothing is wired differently.
Chain chainToShare(const Chain& chain, const Views& views, const FileRenamer& namePicture);

} // namespace kernelcam
