#pragma once

#include "core/explanation.h"
#include "pipeline/result.h"

// One pixel of a result, in words and numbers. Left of a wipe, it is the pinned settings' pixel.
namespace kernelcam {

// Such as "118", "R 10 G 20 B 30", or a flow's vector.
std::string valueAt(const Result& result, const View& view, Point at);

// Each stage behind `views`, in order, for which the result has the inputs.
std::vector<Explanation> explainAt(const Result& result, const Views& views, Point at);

} // namespace kernelcam
