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

// Records whether a frame was damaged. With no `title`, the user is not told.
// Threads: any.
void noteDecoding(CaptureChannel& channel, const std::string& title, const std::string& damage)
{
    if (damage.empty()) {
        channel.damagedInARow = 0;
        return;
    }
    if (++channel.damagedInARow == 1)
        logInfo(damage);
    if (title.empty() || channel.hasSaidDamage.exchange(true))
        return;
    const std::string notice =
        title + " has sent a damaged frame. Such frames are skipped, and counted as dropped.";
    logWarning(notice);
    const std::scoped_lock lock(channel.mutex);
    channel.status.notice = notice;
}

} // namespace

Playback::Playback(std::shared_ptr<CaptureChannel> channel, SourceOpener opener, CaptureOptions options,
                   ImagePool pool)
    : channel_(std::move(channel)), opener_(std::move(opener)), options_(std::move(options)),
      context_{.pool = std::move(pool),
               .stop = channel_->stop.get_token(),
               .notify = [this](const std::string& notice) { say(notice); },
               .clock = options_.clock,
               .lose =
                   [this](Loss loss, std::uint64_t count, const std::string& message) {
                       channel_->tell([&](const CaptureListener& listener) { listener.lost(loss, count); });
                       say(message);
                   },
               .use = options_.use,
               .offer = [this](const SourceInfo& info) { publishOffer(info); }},
      history_(channel_->history)
{
}

Playback::~Playback()
{
    source_.reset(); // It may have a thread that still uses the other members.
}

void Playback::say(const std::string& notice)
{
    constexpr std::size_t mostRemembered = 1000;
    {
        const std::scoped_lock lock(channel_->mutex);
        if (notice.empty() || said_.contains(notice))
            return;
        if (said_.size() < mostRemembered)
            said_.insert(notice);
    }
    logWarning(notice);
    channel_->publish([&](SourceStatus& status) { status.notice = notice; });
}

// The name stays empty until a frame has come, because a name is the sign that the source has played.
void Playback::publishOffer(const SourceInfo& info)
{
    channel_->publish([&](SourceStatus& status) {
        status.info.endless = info.endless;
        status.info.cameraId = info.cameraId;
        status.info.modes = info.modes;
        if (info.mode != Mode{})
            status.info.mode = info.mode;
    });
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
            // A source that has been lost is tried again whatever error it gives, because it worked before.
            const bool mayReturn =
                dynamic_cast<const SourceUnavailable*>(&error) != nullptr || (phase_ == Phase::Lost && last_);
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
    if (!last_ && source_->info().endless)
        publishOffer(source_->info());
    if (last_ && !source_->info().endless) { // A remote file goes on from where it broke off.
        source_->seek(last_->time);
        source_->read();
    } else if (options_.start > 0 && !source_->info().endless && !source_->info().isPipe) {
        source_->seek(options_.start);
    }
    expected_.isPending = !last_;
}

bool Playback::lose(const Error& error)
{
    source_.reset();
    const bool isWorthWaiting =
        last_ || options_.waitAtStart || dynamic_cast<const SourceNotStarted*>(&error) != nullptr;
    if (context_.stop.stop_requested() || !isWorthWaiting)
        return false;
    if (std::exchange(phase_, Phase::Lost) != Phase::Lost)
        logWarning(fmt::format("{} Waiting for it.", error.what()));
    upcoming_.reset();
    origin_.reset();
    timeOffset_.reset();
    channel_->damagedInARow = 0;
    channel_->publish([&](SourceStatus& status) {
        status.state = SourceState::Waiting;
        status.problem = error.what();
    });
    std::unique_lock lock(channel_->mutex);
    options_.clock->waitUntil(options_.clock->now() + 500ms, channel_->commandGiven, lock, context_.stop,
                              [] { return false; });
    return true;
}

// Does one piece of work at a time, so that commands and stop requests are seen in between.
bool Playback::advance()
{
    const PlaybackCommands commands = takeCommands();
    obey(commands);
    if (framesBack_ > 0 && !commands.paused) {
        replay();
        return true;
    }
    const bool held = commands.paused && !expected_.isPending;
    if (held || phase_ == Phase::Ended)
        noteHalt();
    if (phase_ == Phase::Ended || (held && !source_->info().pacesItself)) {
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
    return !waitUntilDue() || deliver(commands.paused);
}

void Playback::noteHalt()
{
    {
        const std::scoped_lock lock(channel_->mutex);
        if (channel_->hasNewCommands || channel_->status.hasHalted)
            return;
    }
    // The listener is told before the status changes, so that whoever sees the new status finds the
    // listener's work already under way.
    channel_->tell([](const CaptureListener& listener) { listener.halted(); });
    channel_->publish([this](SourceStatus& status) { status.hasHalted = !channel_->hasNewCommands; });
}

void Playback::obey(const PlaybackCommands& commands)
{
    if (!commands.controls.empty())
        source_->setControls(commands.controls);

    if (browseHistory(commands))
        return;

    if (!source_->info().endless && !source_->info().isPipe) {
        const bool bringsPrevious = commands.bringsPrevious || source_->info().isTake;
        if (commands.seek)
            jumpTo(*commands.seek, last_ ? Arrival::Sought : Arrival::Start, bringsPrevious);
        else if (commands.steps < 0 && last_ && last_->time > 0)
            jumpTo(last_->time - 2 * instant, Arrival::Revisited, bringsPrevious);
        else if (bringsPrevious && commands.paused && commands.steps == 0 && !expected_.isPending && last_ &&
                 last_->lacksPrevious)
            jumpTo(last_->time, Arrival::Revisited, true);
    }
    if (commands.steps > 0 && phase_ != Phase::Ended)
        expected_.isPending = true;
}

void Playback::jumpTo(double seconds, Arrival arrival, bool bringsPrevious)
{
    expected_ = {.arrival = arrival, .isPending = true, .lacksPrevious = !bringsPrevious};
    upcoming_.reset();
    origin_.reset();
    if (phase_ == Phase::Ended)
        phase_ = Phase::Starting;

    // Reading the frame before leaves the source at the wanted one.
    const std::optional<Frame> wanted = bringsPrevious ? readAt(seconds) : std::nullopt;
    std::optional<Frame> before =
        wanted && wanted->time > 0 ? readAt(wanted->time - 2 * instant) : std::nullopt;
    if (wanted && before && before->time < wanted->time) {
        before->source = published_;
        expected_.previous = std::make_shared<Frame>(*std::move(before));
    } else {
        source_->seek(seconds);
    }
}

// Returns whether the commands were for the history.
bool Playback::browseHistory(const PlaybackCommands& commands)
{
    const int wanted = commands.rewind.value_or(framesBack_ - commands.steps);
    if (history_.count() == 0 || wanted < 0 || (!commands.rewind && commands.steps == 0))
        return false;
    revisit(std::min(wanted, history_.count() - 1), commands.paused);
    return true;
}

void Playback::revisit(int framesBack, bool paused)
{
    framesBack_ = framesBack;
    revisitedAt_ = options_.clock->now();
    publishHistory();
    Frame frame = history_.revisit(framesBack_, context_.pool, revisitedAt_);
    frame.whilePaused = paused;
    channel_->tell(
        [&](const CaptureListener& listener) { listener.deliver(std::move(frame), context_.stop); });
}

// The camera is still read during a replay, or its queue would serve old frames afterwards. Its frames also
// set the pace.
void Playback::replay()
{
    constexpr double longestGap = 0.25; // The history has a gap wherever the picture was frozen.
    const double gap = history_.secondsBack(framesBack_) - history_.secondsBack(framesBack_ - 1);
    if (source_->info().pacesItself) {
        fetch(false);
        upcoming_.reset();
    } else if (waitForCommand(revisitedAt_ + fromSeconds(std::min(gap, longestGap)))) {
        return;
    }
    origin_.reset();
    revisit(framesBack_ - 1, false);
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
    if (constexpr int hopeless = 100; channel_->damagedInARow >= hopeless && source_->info().endless)
        throw SourceUnavailable(fmt::format("{} sends only damaged frames. Try another mode, cable or port.",
                                            source_->info().title));
    try {
        upcoming_ = source_->read();
    } catch (const CorruptFrame& error) {
        context_.lose(Loss::Damaged, 1, "");
        // A file's own reader reports where it is damaged.
        noteDecoding(*channel_, source_->info().endless ? source_->info().title : "", error.what());
        channel_->tell([](const CaptureListener& listener) { listener.statusChanged(); });
        return false;
    }
    if (!upcoming_) {
        reachEnd(loop);
        return false;
    }
    if (upcoming_->image.isCompressed())
        upcoming_->onDecoded = [channel = channel_, title = source_->info().title](
                                   const std::string& damage) { noteDecoding(*channel, title, damage); };
    else
        channel_->damagedInARow = 0;
    if (source_->info().endless) {
        upcoming_->number = liveFrames_++;
        rebaseTime(*upcoming_);
    } else if (!last_ && upcoming_->time + instant < options_.start) {
        endBeforeStart_ = upcoming_->time + upcoming_->duration;
        upcoming_.reset();
        return false;
    }

    const SourceInfo& info = source_->info();
    if (phase_ != Phase::Running || info.mode != published_->mode || info.controls != published_->controls ||
        info.duration != published_->duration) {
        published_ = std::make_shared<SourceInfo>(info);
        const bool returned = std::exchange(phase_, Phase::Running) == Phase::Lost && last_;
        if (!last_ || returned)
            logInfo(fmt::format("Playing {}, {}.", info.name, formatMode(info.mode)));
        channel_->publish([&](SourceStatus& status) {
            status.state = SourceState::Playing;
            status.info = info;
            status.problem.clear();
            status.reconnects += returned ? 1 : 0;
        });
    }
    return true;
}

void Playback::reachEnd(bool loop)
{
    if (context_.stop.stop_requested())
        return;
    const SourceInfo& info = source_->info();
    if (!last_ && endBeforeStart_) {
        throw Error(
            fmt::format("'{}' has no frame at or after {:g} s: it ends at {:.4g} s. Give an earlier --start.",
                        info.name, options_.start, *endBeforeStart_));
    }
    if (!last_)
        throw Error(
            fmt::format("'{}' gave no picture that can be read. Check that it opens elsewhere.", info.name));
    // A round that gave no frame is not repeated, as that would never end.
    const bool gaveFrames = std::exchange(expected_, {}).arrival == Arrival::Onward;
    if (loop && !info.endless && !info.isPipe && info.kind != SourceKind::Still && gaveFrames) {
        source_->seek(0);
        expected_.arrival = Arrival::Start;
        if (origin_)
            *origin_ += fromSeconds(last_->end);
        return;
    }
    phase_ = Phase::Ended;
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

// Returns false if a command came first.
bool Playback::waitUntilDue()
{
    if (!options_.use.isWatched || source_->info().pacesItself || expected_.isPending || !upcoming_)
        return true;
    // After a long hold-up, go on from here rather than race to catch up.
    const auto now = options_.clock->now();
    const auto offset = fromSeconds(upcoming_->time);
    if (!origin_ || now - (*origin_ + offset) > 250ms)
        origin_ = now - offset;
    return !waitForCommand(*origin_ + offset);
}

bool Playback::deliver(bool paused)
{
    if (!upcoming_)
        return true;
    Frame frame = *std::move(upcoming_);
    upcoming_.reset();
    frame.source = published_;
    const Expected expected = std::exchange(expected_, {});
    frame.arrival = expected.arrival;
    frame.whilePaused = paused;
    frame.previous = expected.previous;
    const auto now = options_.clock->now();
    if (frame.arrivedAt == TimePoint{})
        frame.arrivedAt = now;
    if (expected.isPending)
        origin_ = now - fromSeconds(frame.time);

    frame.timeScale = context_.use.reading.timeScale.value_or(frame.timeScale);
    last_ = {frame.time, frame.time + frame.duration, now, expected.lacksPrevious};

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
                           pending.bringsPrevious};
    if (!expected_.isPending && !taken.seek && !taken.rewind)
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
