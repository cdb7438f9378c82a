#include "stage/source_banner.h"

#include "look/widgets.h"
#include "studio/studio.h"

#include <QVBoxLayout>

namespace kernelcam {

SourceBanner::SourceBanner(Studio& studio, QWidget& pictures) : Banner("sourceState"), studio_(studio)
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
    connect(&studio.player(), &Player::statusChanged, this, &SourceBanner::refresh);
    refresh();
}

void SourceBanner::refresh()
{
    const SourceStatus source = studio_.player().status();
    const bool isOpening = source.state == SourceState::Opening;
    if (!std::exchange(wasOpening_, isOpening) && isOpening)
        openingDelay_.start();
    const auto goBack = [this] { studio_.player().cancelOpening(); };
    bool troubled = true;
    if (source.state == SourceState::Waiting) {
        showState(qt(source.problem) + " The picture will resume by itself.", true, "Stop waiting", goBack);
    } else if (source.state == SourceState::Failed) {
        showState(qt(source.problem), true, "Go back", goBack);
    } else if (isOpening && !openingDelay_.isActive()) {
        showState("Opening " + qt(studio_.player().source().displayName()) + "…", false, "Cancel", goBack);
    } else {
        hide();
        troubled = false;
    }
    studio_.stage().change([troubled](StageState& state) { state.isDimmed = troubled; });
}

} // namespace kernelcam
