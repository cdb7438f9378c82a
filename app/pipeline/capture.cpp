#include "pipeline/capture.h"

#include "pipeline/playback.h"

#include <thread>

namespace kernelcam {

Capture::Capture(SourceOpener opener, CaptureOptions options, CaptureListener listener, ImagePool pool,
                 std::shared_future<void> predecessor)
    : channel_(std::make_shared<CaptureChannel>(options.historyBytes))
{
    channel_->listener = std::move(listener);
    channel_->commands.loop = options.loop;
    std::promise<void> ended;
    threadEnd_ = ended.get_future().share();
    std::thread([playback = std::make_unique<Playback>(channel_, std::move(opener), std::move(options),
                                                       std::move(pool)),
                 predecessor = std::move(predecessor), ended = std::move(ended)]() mutable {
        if (predecessor.valid())
            predecessor.wait_for(std::chrono::milliseconds(500));
        playback->run();
        playback.reset();
        ended.set_value_at_thread_exit();
    }).detach();
}

Capture::~Capture()
{
    channel_->stop.request_stop();
    const std::scoped_lock lock(channel_->listenerMutex);
    channel_->listener.reset();
}

SourceStatus Capture::status() const
{
    const std::scoped_lock lock(channel_->mutex);
    return channel_->status;
}

void Capture::setPaused(bool paused)
{
    channel_->command([&](PlaybackCommands& commands) {
        if (!paused && channel_->status.state == SourceState::Ended && channel_->status.canSeek())
            commands.seek = 0;
        commands.paused = paused;
    });
}

void Capture::setLoop(bool loop)
{
    channel_->command([&](PlaybackCommands& commands) { commands.loop = loop; });
}

void Capture::seek(double seconds)
{
    channel_->command([&](PlaybackCommands& commands) {
        commands.seek = seconds;
        commands.steps = 0;
    });
}

void Capture::setBringsPrevious(bool brings)
{
    channel_->command([&](PlaybackCommands& commands) { commands.bringsPrevious = brings; });
}

void Capture::step(int frames)
{
    channel_->command([&](PlaybackCommands& commands) {
        commands.paused = true;
        commands.steps += frames;
    });
}

void Capture::rewind(int framesBack)
{
    channel_->command([&](PlaybackCommands& commands) {
        commands.paused = true;
        commands.rewind = framesBack;
        commands.steps = 0;
    });
}

std::deque<Frame> Capture::history() const
{
    return channel_->history.frames();
}

void Capture::setControls(const ControlValues& values)
{
    channel_->command([&](PlaybackCommands& commands) {
        for (const auto& [id, value] : values)
            commands.controls[id] = value;
    });
}

} // namespace kernelcam
