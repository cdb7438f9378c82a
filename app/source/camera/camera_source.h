#pragma once

#include "common/files.h"
#include "source/source_spec.h"

namespace kernelcam {

// Once it has opened a camera, the opener finds that same one wherever it turns up, and gives it back its
// mode and controls.
SourceOpener cameraOpener(const SourceSpec& spec);

} // namespace kernelcam
