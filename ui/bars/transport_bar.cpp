#include "bars/transport_bar.h"

#include "common/units.h"
#include "look/widgets.h"
#include "menus/actions.h"

#include <QAction>
#include <QHBoxLayout>
#include <QMouseEvent>
#include <QPainter>
#include <QSlider>
#include <QStyle>

namespace kernelcam {
namespace {

// A click goes straight to its place, as in any player.
class SeekSlider final : public QSlider {
public:
    explicit SeekSlider(const FileAnalysis& analysis) : analysis_(analysis)
    {
        connect(&analysis, &FileAnalysis::changed, this, [this] { update(); });
    }

protected:
    // After an analysis, the count of rows stands behind the bar, so that events can be found.
    void paintEvent(QPaintEvent* event) override
    {
        std::vector<std::size_t> counts(std::max(width() - handle, 1));
        for (const FrameTable& frame : analysis_.frames()) {
            const auto column = [&](double time) {
                return std::min(static_cast<std::size_t>(1000 * time / std::max(maximum(), 1) *
                                                         static_cast<double>(counts.size())),
                                counts.size() - 1);
            };
            const double end = &frame == &analysis_.frames().back() ? frame.position : (&frame)[1].position;
            for (std::size_t place = column(frame.position); place <= column(end); ++place)
                counts[place] = std::max(counts[place], frame.table->rowCount());
        }
        if (const std::size_t most = std::ranges::max(counts); most > 0) {
            QPainter painter(this);
            for (int x = 0; x < std::ssize(counts); ++x) {
                const auto tall = static_cast<int>(divideRoundingUp(counts[x] * height(), most));
                painter.fillRect(x + handle / 2, height() - tall, 1, tall, colours::caution.darker(160));
            }
        }
        QSlider::paintEvent(event);
    }

    void mousePressEvent(QMouseEvent* event) override
    {
        if (event->button() == Qt::LeftButton)
            setValue(QStyle::sliderValueFromPosition(minimum(), maximum(), event->pos().x() - handle / 2,
                                                     width() - handle));
        QSlider::mousePressEvent(event);
    }

private:
    static constexpr int handle = 14;

    const FileAnalysis& analysis_;
};

int toMilliseconds(double seconds)
{
    return qRound(std::min(seconds * 1000, 2e9));
}

bool isStanding(const SourceStatus& source)
{
    return source.paused || (source.state == SourceState::Ended && source.canSeek());
}

} // namespace

TransportBar::TransportBar(Studio& studio, QWidget& window, ViewGrid& pictures)
    : player_(studio.player()), pictures_(pictures),
      pause_(makeAction(window, Action::Pause, [this] { togglePause(); })),
      loop_(makeAction(window, Action::Loop, [this] { player_.setLoop(loop_->isChecked()); })),
      loopButton_(makeButton(loop_, makeIcon(Icon::Loop))), position_(new SeekSlider(studio.analysis())),
      time_(makeLabel({}, "muted")), place_(makeLabel({}, "place"))
{
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(10, 4, 10, 0);
    for (const int direction : {-1, 1}) {
        const bool back = direction < 0;
        const auto step = [this, direction] { player_.step(direction); };
        QAction* action = makeAction(window, back ? Action::StepBack : Action::StepForward, step);
        row->addWidget(makeButton(action, makeIcon(back ? Icon::StepBack : Icon::StepForward)));
        // A focused slider keeps the arrow keys for itself.
        makeMember(pictures, Action::Arrow, action->text(), back ? Qt::Key_Left : Qt::Key_Right, step)
            ->setShortcutContext(Qt::WidgetShortcut);
    }
    makeAction(window, Action::Live, [this] {
        if (player_.status().info.endless)
            player_.goLive();
    });
    loop_->setCheckable(true);
    loop_->setChecked(studio.store().state().loop);
    position_->setObjectName("position");
    position_->setAccessibleName("Position");
    position_->setOrientation(Qt::Horizontal);
    position_->setFocusPolicy(Qt::TabFocus);
    connect(position_, &QSlider::valueChanged, this, [this](int position) {
        soughtAt_ = SteadyClock::now();
        if (player_.status().info.endless)
            player_.rewind(-position);
        else
            player_.seek(position / 1000.0);
    });
    time_->setObjectName("time");
    time_->setMinimumWidth(fontMetrics().horizontalAdvance("Live · 00 s to rewind"));
    time_->setAlignment(Qt::AlignCenter);
    row->addWidget(position_, 1);
    row->addWidget(place_);
    row->addWidget(time_);
    row->addWidget(loopButton_);
    connect(&studio, &Studio::statisticsChanged, this, &TransportBar::refresh);
    follow(player_, &Player::statusChanged, *this, [this] { refresh(); });
}

void TransportBar::togglePause()
{
    player_.setPaused(!isStanding(player_.status()));
}

void TransportBar::refresh()
{
    const SourceStatus source = player_.status();
    const SharedResult& shown = pictures_.shown().result;
    if (isStanding(source))
        setLook(*pause_, Icon::Play, "Play", colours::caution);
    else
        setLook(*pause_, Icon::Pause, "Freeze");
    pause_->setEnabled(source.info.kind != SourceKind::Still);
    loopButton_->setVisible(!source.info.endless);
    place_->setVisible(!source.info.endless);
    const QSignalBlocker quiet(position_);
    if (source.info.endless)
        showHistory(source);
    else
        showFile(source, shown ? &shown->frame : nullptr);
}

// Its positions are frames, up to the newest at 0.
void TransportBar::showHistory(const SourceStatus& source)
{
    position_->setRange(-std::max(1, source.framesKept - 1), 0);
    position_->setSingleStep(1);
    position_->setPageStep(30);
    position_->setEnabled(source.framesKept > 1);
    if (!source.paused && source.framesBack == 0)
        time_->setText(QString("Live · %1 s to rewind").arg(qRound(source.secondsKept)));
    else
        time_->setText(source.framesBack == 0 ? "Frozen"
                                              : QString("%1 s back").arg(source.secondsBack, 0, 'f', 2));
    if (!position_->isSliderDown() && millisecondsSince(soughtAt_) > 300)
        position_->setValue(-source.framesBack);
}

void TransportBar::showFile(const SourceStatus& source, const Frame* frame)
{
    const double duration = source.info.duration;
    position_->setSingleStep(1000);
    position_->setPageStep(10000);
    position_->setRange(0, toMilliseconds(duration));
    position_->setEnabled(duration > 0);
    if (frame == nullptr)
        return;

    // Frames count from 0, as they do in a table.
    const QString file = frame->file ? fontMetrics().elidedText(qt(frame->file->filename().string()),
                                                                Qt::ElideMiddle, width() / 4) +
                                           " · "
                                     : "";
    place_->setText(file + QString("frame %1").arg(frame->number));
    place_->setMinimumWidth(roundUp(place_->sizeHint().width(), 40));

    const QString now =
        qt(fmt::format("{}.{:02}", clockText(frame->time + instant), toMilliseconds(frame->time) / 10 % 100));
    time_->setText(duration > 0 ? now + " / " + qt(clockText(std::round(duration))) : now);
    if (!position_->isSliderDown() && millisecondsSince(soughtAt_) > 300)
        position_->setValue(toMilliseconds(frame->time));
}

} // namespace kernelcam
