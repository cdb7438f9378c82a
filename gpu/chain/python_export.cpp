#include "chain/python_export.h"

#include "base/text.h"
#include "chain/dependencies.h"
#include "chain/preset.h"
#include "core/pictures.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

namespace kernelcam {
namespace {

constexpr std::string_view script = R"(import sys

import cv2
import numpy as np
{}

def views_of(frame: np.ndarray, time: float | None = None) -> dict[str, np.ndarray]:
    """Filters an 8-bit BGR picture as Kernelcam does. Its time is in seconds."""
{}    return {{
{}    }}


if __name__ == "__main__":
    name = sys.argv[1] if len(sys.argv) == 2 else ""
    video = None if cv2.haveImageReader(name) else cv2.VideoCapture(name)
    picture = video.read()[1] if video else cv2.imread(name)
    if picture is None:
        sys.exit("Give the name of an image or a video. Its last views are saved in this folder.")
    number = 0
    while picture is not None:
        time = video.get(cv2.CAP_PROP_POS_MSEC) / 1000 if video else 0.0
        views = views_of(picture, time)
{}        picture, number = video.read()[1] if video else None, number + 1
    for title, view in views.items():
        cv2.imwrite(f"kernelcam-{{title}}.png", view)
)";

constexpr std::string_view printingTables = R"(        for step, table in engine.tables.items():
            if number == 0:
                print("step", "frame", "time", *table.dtype.names, sep="\t")
            for row in table:
                print(step, number, time, *row, sep="\t")
)";

// Gives each view a variable of its own.
class Variables {
public:
    explicit Variables(const Chain& chain) : chain_(chain) {}

    const std::string& of(const std::string& view)
    {
        const auto [step, declared] = chain_.view(view);
        if (step->isBypassed() && declared->isPicture())
            return of(step->mainInput());
        const std::string usual = step->nameOf(*declared);
        std::string& variable = names_[usual];
        if (!variable.empty())
            return variable;

        // A step's name might clash with a Python keyword or with one of the script's own names. None of
        // those ends in "_view".
        std::string name = contains(step->viewsWithOwnNames, declared) ? usual : usual + "_view";
        std::ranges::replace_if(name, [](char letter) { return letter == '-' || letter == '.'; }, '_');
        while (std::ranges::any_of(names_, [&](const auto& other) { return other.second == name; }))
            name += '_';
        return variable = name;
    }

    // Returns a Python expression for one of a pass's inputs, converted to the form that the pass takes.
    std::string inputOf(const StepPass& made, const Operand& operand)
    {
        const std::string view = chain_.viewRead(*made.step, operand);
        const PixelFormat format = chain_.formatOf(view);
        if (formatAs(operand, format) != format)
            return fmt::format("cv2.cvtColor({}, cv2.COLOR_{})", of(view),
                               format == PixelFormat::Bgr ? "BGR2GRAY" : "GRAY2BGR");
        return of(view);
    }

private:
    const Chain& chain_;
    std::map<std::string, std::string> names_;
};

// Only the engine fits a second input to a main one of another size.
bool mayNeedFitting(const Chain& chain, const StepPass& made)
{
    return made.pass->reads.size() > 1 &&
           std::ranges::any_of(passesBehind(chain, made.step->inputs()), [](const StepPass& earlier) {
               return earlier.pass->views.front()->chooseGeometry != nullptr;
           });
}

void replaceAll(std::string& text, std::string_view mark, std::string_view replacement)
{
    for (std::size_t at = text.find(mark); at != std::string::npos;
         at = text.find(mark, at + replacement.size()))
        text.replace(at, mark.size(), replacement);
}

std::string statementFor(const Edit::Setting& setting, const Param& param)
{
    if (param.type != ParamType::Picture)
        return fmt::format("engine.set(\"{}\", {})\n", setting.key, quotedText(setting.value, false));
    const bool isFile = namesPictureFile(setting.value);
    return fmt::format("engine.set_picture(\"{}\", cv2.imread({})){}\n", setting.key,
                       quotedText(isFile ? setting.value : "reference.png", false),
                       isFile ? "" : "  # Name your own image here.");
}

// Sets up an engine that makes these views from the frame. It stands outside the function, so that it keeps
// what it learns from one call to the next.
std::string engineFor(const Chain& chain, const Views& views)
{
    const Edit edit = editThatGives(chain, views);
    std::string text = "\nimport kernelcam\n\nengine = kernelcam.Engine()\n";
    for (const Edit::NewStep& step : edit.steps)
        text += fmt::format("engine.add(\"{}\", \"{}\", input=\"{}\")\n", step.name, step.filter, step.input);

    // The script sets one value in each call, and a call may imply other values. Any value that ends up wrong
    // is set again afterwards.
    Chain reached = withEdit({}, {.steps = edit.steps});
    for (int round = 0; round < 2; ++round) {
        for (const Edit::Setting& setting : edit.settings) {
            if (round > 0 && reached.text(setting.key) == setting.value)
                continue;
            text += statementFor(setting, *reached.control(setting.key).param);
            reached = withSetting(reached, setting.key, setting.value);
        }
    }
    return text;
}

} // namespace

std::string asPython(const Chain& chain, const Views& views)
{
    // Going backwards, a pass is written out only if something in the script reads what it makes.
    const Chain settled = chain.settled();
    Variables variables(settled);
    Views needed = views;
    Views fromEngine;
    std::string body;
    std::vector<StepPass> passes = passesBehind(chain, views);
    std::ranges::reverse(passes);
    for (const StepPass& made : passes) {
        Views own;
        for (const View* view : made.pass->views) {
            const std::string name = made.step->nameOf(*view);
            if (std::ranges::any_of(needed, [&](const std::string& other) {
                    return variables.of(other) == variables.of(name);
                }))
                own.push_back(name);
        }
        const bool isWritten = made.pass->python != nullptr && !mayNeedFitting(chain, made);
        if (!isWritten)
            fromEngine.insert(fromEngine.begin(), own.begin(), own.end());
        if (!isWritten || own.empty())
            continue;
        std::string statements = "    " + made.pass->python(made.step->settings);
        for (const Operand& operand : made.pass->reads) {
            needed.push_back(chain.viewRead(*made.step, operand));
            replaceAll(statements, &operand == &made.pass->reads.front() ? "$in" : "$with",
                       variables.inputOf(made, operand));
        }
        replaceAll(statements, "$out", variables.of(own.front()));
        replaceAll(statements, "\n", "\n    ");
        body.insert(0, statements + "\n");
    }

    std::string call;
    if (!fromEngine.empty())
        call = fmt::format("    made = engine.process(frame, [\"{}\"], time=time)\n",
                           fmt::join(fromEngine, "\", \""));
    for (const std::string& view : fromEngine)
        call += fmt::format("    {} = made[\"{}\"]\n", variables.of(view), view);
    std::string entries;
    for (const std::string& view : views)
        entries += fmt::format("        \"{}\": {},\n", view, variables.of(view));
    return fmt::format(script, fromEngine.empty() ? "" : engineFor(chain, fromEngine), call + body, entries,
                       tablesBehind(chain, views).empty() ? "" : printingTables);
}

} // namespace kernelcam
