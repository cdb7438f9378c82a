#include "bars/status_bar.h"

#include "look/widgets.h"
#include "pipeline/slow_rate.h"

#include <QHBoxLayout>

namespace kernelcam {

StatusBar::StatusBar(Studio& studio)
    : facts_(makeLabel({}, "muted")), slowness_(makeLabel({}, "caution")), probe_(makeLabel({}, "muted"))
{
    slowness_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    slowness_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(12, 5, 12, 6);
    row->setSpacing(20);
    row->addWidget(facts_);
    row->addWidget(slowness_, 1);
    row->addWidget(probe_);
    setMinimumHeight(34); // At this height, a notice of one line covers the bar and nothing else.
    connect(&studio.stage(), &StageModel::changed, this, [this, &studio] {
        const StageState& stage = studio.stage().state();
        const char* hint = !stage.showsArithmetic ? ""
                           : stage.holdsProbe     ? " · click it to let go"
                                                  : " · click to hold";
        probe_->setText(stage.probe ? QString("x %1, y %2").arg(stage.probe->x).arg(stage.probe->y) + hint
                                    : QString());
    });
    follow(studio, &Studio::statisticsChanged, *this,
           [this, &studio] { refresh(studio.player().status(), studio.latestStatistics()); });
}

void StatusBar::refresh(const SourceStatus& source, const StatisticsSnapshot& statistics)
{
    if (statistics.engine) {
        facts_->setText(
            QString("%1 · latency %2 ms")
                .arg(qt(statistics.engine->device), QString::number(qRound(statistics.recentLatencyMs))));
        facts_->setToolTip(literalTip(qt(statistics.engine->fallbackReason)));
    }
    // Rates are measured over two seconds, so a pause or a seek takes that long to leave them.
    const bool running = source.state == SourceState::Playing && !source.paused;
    const QString reason = running ? qt(explainSlowRate(source.info, statistics)) : QString();
    if (!std::exchange(wasSlow_, !reason.isEmpty()))
        lastAtFullRate_ = SteadyClock::now();
    const QString shown = millisecondsSince(lastAtFullRate_) > 2500 ? reason : QString();
    slowness_->setText(slowness_->fontMetrics().elidedText(shown, Qt::ElideRight, slowness_->width()));
    slowness_->setToolTip(literalTip(shown));
}

} // namespace kernelcam
