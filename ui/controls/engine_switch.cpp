#include "controls/engine_switch.h"

#include "filters/edges/edges.h"
#include "look/widgets.h"

#include <QVBoxLayout>

namespace kernelcam {
namespace {

constexpr std::array<EngineChoice, 3> engineChoices{
    {{true, MemoryMode::ZeroCopy}, {true, MemoryMode::Copy}, {false, MemoryMode::ZeroCopy}}};

} // namespace

EngineSwitch::EngineSwitch(Studio& studio, QWidget& window)
    : studio_(studio), row_(makeChoiceRow({"engine", "Runs on",
                                           "Zero-copy kernels read and write the frames where they are; copy "
                                           "moves them first. The picture is the same."},
                                          {{0, "GPU zero-copy"}, {1, "GPU copy"}, {2, "CPU"}},
                                          [this](double index) { choose(qRound(index)); }))
{
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->addWidget(row_);
    makeAction(window, "nextEngine", "Switch between zero-copy, copy and the CPU", Qt::Key_E, [this] {
        const auto asked = static_cast<int>(
            std::ranges::find(engineChoices, studio_.pipeline().wishes().engine) - engineChoices.begin());
        choose(((running_ == 2 ? running_ : asked) + 1) % 3);
    });
    makeAction(window, "fuse", "Fuse the stages, or run them one by one", Qt::Key_F, [this] {
        studio_.tuner().edit({{&engineFuse, !studio_.pipeline().settings().isOn(engineFuse)}});
    });
}

void EngineSwitch::choose(int index)
{
    awaitsGpu_ = engineChoices.at(index).onGpu;
    askedUnder_ = studio_.pipeline().statistics().snapshot().engine;
    studio_.pipeline().wish([index](Wishes& wishes) {
        wishes.engine = engineChoices.at(index);
        ++wishes.engineRequests;
    });
}

void EngineSwitch::refresh(const EngineStatus& engine)
{
    running_ = !engine.onGpu ? 2 : engine.memory == MemoryMode::ZeroCopy ? 0 : 1;
    row_->showValue(running_);
    if (&engine == askedUnder_.get())
        return;
    if (awaitsGpu_ && !engine.fallbackReason.empty())
        studio_.tell({"The GPU cannot be used. " + engine.fallbackReason});
    awaitsGpu_ = awaitsGpu_ && !engine.onGpu && engine.fallbackReason.empty();
}

} // namespace kernelcam
