#pragma once

#include "core/explanation.h"
#include "pipeline/result.h"

// These functions describe one pixel of a result, in words and numbers. Left of a wipe, that is the pinned
// chain's pixel.
namespace kernelcam {

// Returns text such as "118", "R 10 G 20 B 30", or a flow's vector, for a pixel of that view.
std::string valueAt(const Result& result, const std::string& view, Point at);

struct TitledExplanation : Explanation {
    std::string title;
    std::string input{}; // The step reads this view.
    std::string step{};
    Point at{}; // This is the pixel of the step's own view.
};

// Returns an explanation from each pass behind `views` that can give one, in running order. It returns none
// if the result lacks the views that they are worked out from. `at` is a pixel of `probedView`, or else of
// the source, and each pass explains its own pixel at that place.
std::vector<TitledExplanation> explainAt(const Result& result, const Views& views, Point at,
                                         const std::string& probedView = {});

} // namespace kernelcam
