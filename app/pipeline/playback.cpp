#include "pipeline/playback.h"

#include "common/log.h"

#include <fmt/format.h>

namespace kernelcam {
namespace {

using namespace std::chrono_literals;

SteadyClock::duration fromSeconds(double seconds)
{
    constexpr double aYear = 3e7;
    return std::chrono::duration_cast<SteadyClock::duration>(
        std::chrono::duration<double>(std::clamp(seconds, -aYear, aYear)));
}

} // namespace

Playback::Playback(std::shared_ptr<CaptureChannel> channel, SourceOpener opener, CaptureOptions options,
                   ImagePool pool)
    : channel_(std::move(channel)), opener_(std::move(opener)), options_(std::move(options)),
      context_{std::move(pool), channel_->stop.get_token(),
               [this](const std::string& notice) {
                   bool isNew = false;
                   channel_->publish(
                       [&](SourceStatus& status) { isNew = std::exchange(status.notice, notice) != notice; });
                   if (isNew)
                       logWarning(notice);
               },
               options_.clock},
      history_(options_.historyBytes)
{
}

void Playback::run()
{
    const auto fail = [this](const std::exception& error) {
        channel_->publish([&](SourceStatus& status) {
            status.state = SourceState::Failed;
            status.problem = error.what();
            status.problemIsUsage = dynamic_cast<const UsageError*>(&error) != nullptr;
        });
    };
    for (bool going = true; going && !context_.stop.stop_requested();) {
        try {
            if (!source_)
                open();
            going = advance();
        } catch (const Error& error) {
            // Whatever a lost source says on its way back, it worked before and may again.
            const bool mayReturn =
                dynamic_cast<const SourceUnavailable*>(&error) != nullptr || (lost_ && last_);
            going = mayReturn && lose(error);
            if (!going)
                fail(error);
        } catch (const std::exception& error) {
            going = false;
            fail(error);
        }
    }
}

void Playback::open()
{
    source_ = opener_(context_);
    if (last_ && !source_->info().endless) { // A remote file goes on from where it broke off.
        source_->seek(last_->time);
        source_->read();
    }
    wanted_ = !last_;
}

bool Playback::lose(const Error& error)
{
    source_.reset();
    if (context_.stop.stop_requested() || (!last_ && !options_.waitAtStart))
        return false;
    if (!std::exchange(lost_, true))
        logWarning(fmt::format("{} Waiting for it.", error.what()));
    upcoming_.reset();
    origin_.reset();
    timeOffset_.reset();
    announced_ = false;
    corruptInARow_ = 0;
    channel_->publish([&](SourceStatus& status) {
        status.state = SourceState::Waiting;
        status.problem = error.what();
    });
    std::unique_lock lock(channel_->mutex);
    options_.clock->waitUntil(options_.clock->now() + 500ms, channel_->commandGiven, lock, context_.stop,
                              [] { return false; });
    return true;
}

// Does one thing, so that commands and stop requests are seen between any two.
bool Playback::advance()
{
    const PlaybackCommands commands = takeCommands();
    obey(commands);
    const bool held = commands.paused && !wanted_;
    if (held || ended_) {
        const std::scoped_lock lock(channel_->mutex);
        channel_->status.hasHalted = !channel_->hasNewCommands;
    }
    if (ended_ || (held && !source_->info().pacesItself)) {
        waitForCommand();
        origin_.reset();
        return true;
    }
    if (!upcoming_ && !fetch(commands.loop && !commands.paused))
        return true;
    if (held) { // A frozen camera is still read, or its queue would serve old frames later.
        upcoming_.reset();
        return true;
    }
    return !waitUntilDue() || deliver();
}

void Playback::obey(const PlaybackCommands& commands)
{
    if (!commands.controls.empty())
        source_->setControls(commands.controls);

    if (browseHistory(commands))
        return;

    std::optional<double> target = commands.seek;
    const bool stepsBack = commands.steps < 0 && last_ && last_->time > 0;
    if (stepsBack)
        target = last_->time - 2 * instant;
    if (target && !source_->info().endless) {
        std::optional<Frame> before = stepsBack && commands.withPrevious ? readAt(*target) : std::nullopt;
        if (before)
            before = readAt(std::max(0.0, before->time - 2 * instant));
        if (before)
            before->source = published_;
        beforeUpcoming_ = before ? std::make_shared<Frame>(*std::move(before)) : nullptr;
        source_->seek(*target);
        upcoming_.reset();
        origin_.reset();
        ended_ = announced_ = false;
        wanted_ = true;
        if (commands.seek)
            newestTime_.reset();
    }
    wanted_ = (wanted_ || commands.steps > 0) && !ended_;
}

// Returns whether the commands were for the history.
bool Playback::browseHistory(const PlaybackCommands& commands)
{
    const int wanted = commands.rewind.value_or(framesBack_ - commands.steps);
    if (!commands.paused || history_.count() == 0 || wanted < 0 || (!commands.rewind && commands.steps == 0))
        return false;
    framesBack_ = std::min(wanted, history_.count() - 1);
    publishHistory();
    channel_->tell([&](const CaptureListener& listener) {
        listener.deliver(history_.revisit(framesBack_, context_.pool, options_.clock->now()), context_.stop);
    });
    return true;
}

void Playback::publishHistory()
{
    const std::scoped_lock lock(channel_->mutex);
    SourceStatus& status = channel_->status;
    status.framesKept = history_.count();
    status.framesBack = framesBack_;
    status.secondsKept = history_.count() > 0 ? history_.secondsBack(history_.count() - 1) : 0;
    status.secondsBack = history_.count() > 0 ? history_.secondsBack(framesBack_) : 0;
}

std::optional<Frame> Playback::readAt(double seconds)
{
    source_->seek(seconds);
    try {
        return source_->read();
    } catch (const CorruptFrame&) {
        return std::nullopt;
    }
}

bool Playback::fetch(bool loop)
{
    try {
        upcoming_ = source_->read();
    } catch (const CorruptFrame& error) {
        channel_->tell([](const CaptureListener& listener) { listener.skipped(); });
        constexpr int hopeless = 100;
        if (++corruptInARow_ == 1)
            logInfo(error.what());
        if (corruptInARow_ >= hopeless && source_->info().endless)
            throw SourceUnavailable(fmt::format(
                "{} sends only damaged frames. Try another mode, cable or port.", source_->info().title));
        return false;
    }
    if (!upcoming_) {
        reachEnd(loop);
        return false;
    }
    corruptInARow_ = 0;
    if (source_->info().endless)
        rebaseTime(*upcoming_);

    const SourceInfo& info = source_->info();
    if (!announced_ || info.mode != published_->mode || info.controls != published_->controls ||
        info.duration != published_->duration) {
        published_ = std::make_shared<SourceInfo>(info);
        const bool returned = std::exchange(lost_, false) && last_;
        if (!last_ || returned)
            logInfo(fmt::format("Playing {}, {}.", info.name, formatMode(info.mode)));
        channel_->publish([&](SourceStatus& status) {
            status.state = SourceState::Playing;
            status.info = info;
            status.problem.clear();
            status.reconnects += returned ? 1 : 0;
        });
        announced_ = true;
    }
    return true;
}

void Playback::reachEnd(bool loop)
{
    if (context_.stop.stop_requested())
        return;
    const SourceInfo& info = source_->info();
    if (!last_)
        throw Error(
            fmt::format("'{}' gave no picture that can be read. Check that it opens elsewhere.", info.name));
    wanted_ = false;
    if (loop && !info.endless && info.kind != SourceKind::Still && newestTime_) {
        source_->seek(0);
        newestTime_.reset();
        if (origin_)
            *origin_ += fromSeconds(last_->end);
        return;
    }
    ended_ = true;
    channel_->publish([&](SourceStatus& status) {
        status.state = SourceState::Ended;
        status.info = info;
    });
}

// A live source's time starts at 0, and runs on through an outage.
void Playback::rebaseTime(Frame& frame)
{
    if (!timeOffset_)
        timeOffset_ =
            (last_ ? last_->time + options_.clock->millisecondsSince(last_->at) / 1000 : 0) - frame.time;
    frame.time += *timeOffset_;
}

// False if a command came first.
bool Playback::waitUntilDue()
{
    if (!options_.paced || source_->info().pacesItself || wanted_ || !upcoming_)
        return true;
    // After a long hold-up, go on from here rather than race to catch up.
    const auto now = options_.clock->now();
    const auto offset = fromSeconds(upcoming_->time);
    if (!origin_ || now - (*origin_ + offset) > 250ms)
        origin_ = now - offset;
    return !waitForCommand(*origin_ + offset);
}

bool Playback::deliver()
{
    if (!upcoming_)
        return true;
    Frame frame = *std::move(upcoming_);
    upcoming_.reset();
    frame.source = published_;
    frame.previous = std::move(beforeUpcoming_);
    const auto now = options_.clock->now();
    if (frame.arrivedAt == TimePoint{})
        frame.arrivedAt = now;
    if (std::exchange(wanted_, false))
        origin_ = now - fromSeconds(frame.time);

    if (!newestTime_)
        frame.continuity = Continuity::Fresh;
    else if (frame.time <= *newestTime_ && !source_->info().endless)
        frame.continuity = Continuity::Repeat;
    newestTime_ = std::max(newestTime_.value_or(frame.time), frame.time);
    last_ = {frame.time, frame.time + frame.duration, now};

    bool wantsMore = false;
    channel_->tell(
        [&](const CaptureListener& listener) { wantsMore = listener.deliver(frame, context_.stop); });
    if (source_->info().endless && options_.historyBytes > 0) {
        history_.keep(frame);
        framesBack_ = 0;
        publishHistory();
    }
    if (!wantsMore)
        channel_->publish([](SourceStatus& status) { status.state = SourceState::Ended; });
    return wantsMore;
}

// Steps are handed out one at a time, each once the last has been shown.
PlaybackCommands Playback::takeCommands()
{
    const std::scoped_lock lock(channel_->mutex);
    PlaybackCommands& pending = channel_->commands;
    PlaybackCommands taken{pending.paused,
                           pending.loop,
                           std::exchange(pending.seek, {}),
                           0,
                           std::exchange(pending.controls, {}),
                           std::exchange(pending.rewind, {}),
                           pending.withPrevious};
    if (!wanted_ && !taken.seek && !taken.rewind)
        taken.steps = std::clamp(pending.steps, -1, 1);
    pending.steps -= taken.steps;
    channel_->hasNewCommands = pending.steps != 0;
    return taken;
}

bool Playback::waitForCommand(TimePoint until)
{
    std::unique_lock lock(channel_->mutex);
    return options_.clock->waitUntil(until, channel_->commandGiven, lock, context_.stop, [this] {
        return channel_->hasNewCommands;
    }) || context_.stop.stop_requested();
}

} // namespace kernelcam
