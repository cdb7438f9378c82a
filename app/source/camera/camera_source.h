#pragma once

#include "common/files.h"
#include "source/source.h"

namespace kernelcam {

// Once it has opened the camera at `path`, the opener finds that same camera wherever it turns up,
// and gives it back its mode and controls.
SourceOpener cameraOpener(const Path& path, const Mode& request, const CameraMemories& remembered);

} // namespace kernelcam
