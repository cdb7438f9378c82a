#include "panel/engine_switch.h"

#include "look/widgets.h"
#include "menus/actions.h"
#include <QLayout>
#include <algorithm>
#include <array>

namespace kernelcam {
namespace {

constexpr std::array<EngineChoice, 3> engineChoices{
    {{true, MemoryMode::ZeroCopy}, {true, MemoryMode::Copy}, {false, MemoryMode::ZeroCopy}}};
constexpr int cpuChoice = 2;

int indexOfEngine(bool onGpu, MemoryMode memory)
{
    return !onGpu ? cpuChoice : memory == MemoryMode::ZeroCopy ? 0 : 1;
}

} // namespace

EngineSwitch::EngineSwitch(EngineSelector& engine, const ParamModels& models, QWidget& window)
{
    ControlRow* row =
        makeChoiceRow({"engine", "Runs on",
                       "Zero-copy kernels read and write the frames where they are; copy "
                       "moves them first. The picture is the same."},
                      {{0, "GPU zero-copy"}, {1, "GPU copy"}, {cpuChoice, "CPU"}},
                      [&engine](double index) { engine.choose(engineChoices.at(qRound(index))); });
    follow(engine, &EngineSelector::changed, *this, [&engine, row] {
        if (const EngineStatus* running = engine.running())
            row->showValue(indexOfEngine(running->onGpu, running->memory));
    });
    makeAction(window, Action::NextEngine, [&engine] {
        const bool onGpu = engine.running() != nullptr && engine.running()->onGpu && engine.chosen().onGpu;
        engine.choose(
            engineChoices.at((indexOfEngine(onGpu, engine.chosen().memory) + 1) % engineChoices.size()));
    });

    QLayout& column = makeColumn(*this);
    column.addWidget(makeLabel("Engine", "heading"));
    column.addWidget(row);
    ChainEditor& editor = models.editor;
    for (const Control& control : editor.chain().controls()) {
        if (control.step != nullptr)
            continue;
        const ParamRow option = makeParamRow(control, models);
        column.addWidget(option.widget);
        follow(editor, &ChainEditor::changed, *this, option.refresh);
    }
}

} // namespace kernelcam
