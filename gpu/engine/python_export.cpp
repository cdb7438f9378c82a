#include "engine/python_export.h"

#include "core/error.h"
#include "core/text.h"
#include "engine/relevance.h"

#include <fmt/format.h>

namespace kernelcam {
namespace {

constexpr std::string_view script = R"(import sys

import cv2
import numpy as np


def views_of(frame: np.ndarray) -> dict[str, np.ndarray]:
    """Filters an 8-bit BGR picture as Kernelcam does.{}"""
{}    return {{
{}    }}


if __name__ == "__main__":
    picture = cv2.imread(sys.argv[1]) if len(sys.argv) == 2 else None
    if picture is None:
        sys.exit("Give the name of an image. Its views are saved in this folder.")
    for name, view in views_of(picture).items():
        cv2.imwrite(f"kernelcam-{{name}}.png", view)
)";

} // namespace

std::string asOpenCvPython(const Settings& settings, const Views& views)
{
    Views covered;
    std::string leftOut;
    std::string entries;
    for (const View* view : views) {
        if (std::ranges::count(stagesOf(settings, {view}), nullptr, &Filter::python) > 0) {
            leftOut += fmt::format("{}{}", leftOut.empty() ? " Left out: " : ", ", view->name);
            continue;
        }
        covered.push_back(view);
        std::string variable(view->name);
        std::ranges::replace(variable, '-', '_');
        entries += fmt::format("        \"{}\": {},\n", view->name, variable);
    }
    const std::vector<const Filter*> stages = stagesOf(settings, covered);
    if (!leftOut.empty() && stages.size() < 2)
        throw UsageError(
            "Only the edge and kernel views can be written as OpenCV Python. Show one of those.");

    std::string body;
    for (const Filter* filter : stages) {
        const std::string statements = filter->python(settings);
        for (const std::string_view line : split(statements, '\n'))
            body += fmt::format("    {}\n", line);
    }
    return fmt::format(script, leftOut, body, entries);
}

} // namespace kernelcam
