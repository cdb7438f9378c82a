#pragma once

#include "core/explanation.h"
#include "pipeline/result.h"

// One pixel of a result, in words and numbers. Left of a wipe, it is the pinned chain's pixel.
namespace kernelcam {

// Such as "118", "R 10 G 20 B 30", or a flow's vector.
std::string valueAt(const Result& result, const std::string& view, Point at);

struct TitledExplanation : Explanation {
    std::string title;
    std::string input{}; // The view that it reads.
    std::string step{};
};

// One for each pass behind `views` that can explain itself, in running order. Empty if the result lacks the
// views that they are worked out from.
std::vector<TitledExplanation> explainAt(const Result& result, const Views& views, Point at);

} // namespace kernelcam
