#include "stage/source_banner.h"

#include "look/widgets.h"

#include <QVBoxLayout>

namespace kernelcam {

SourceBanner::SourceBanner(Player& player, StageModel& stage, QWidget& pictures)
    : Banner("sourceState"), player_(player), stage_(stage)
{
    auto* column = new QVBoxLayout(&pictures);
    column->setSizeConstraint(QLayout::SetNoConstraint);
    column->setContentsMargins(40, 8, 40, 8);
    column->addStretch();
    column->addWidget(this);
    column->addStretch();

    openingDelay_.setSingleShot(true);
    openingDelay_.setInterval(400);
    connect(&openingDelay_, &QTimer::timeout, this, &SourceBanner::refresh);
    connect(&player, &Player::statusChanged, this, &SourceBanner::refresh);
    refresh();
}

void SourceBanner::refresh()
{
    const SourceStatus source = player_.status();
    const bool isOpening = source.state == SourceState::Opening;
    if (!std::exchange(wasOpening_, isOpening) && isOpening)
        openingDelay_.start();
    const auto goBack = [this] { player_.cancelOpening(); };
    bool troubled = true;
    if (source.state == SourceState::Waiting) {
        showState(qt(source.problem) + " The picture will resume by itself.", true, "Stop waiting", goBack);
    } else if (source.state == SourceState::Failed) {
        showState(qt(source.problem), true, "Go back", goBack);
    } else if (isOpening && !openingDelay_.isActive()) {
        showState("Opening " + qt(player_.source().displayName()) + "…", false, "Cancel", goBack);
    } else {
        hide();
        troubled = false;
    }
    stage_.change([troubled](StageState& state) { state.isDimmed = troubled; });
}

} // namespace kernelcam
