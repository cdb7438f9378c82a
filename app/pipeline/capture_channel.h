#pragma once

#include "pipeline/capture.h"
#include "pipeline/history.h"

#include <condition_variable>

namespace kernelcam {

struct PlaybackCommands {
    bool paused = false;
    bool loop = false;
    std::optional<double> seek{};
    int steps = 0;
    ControlValues controls{};
    std::optional<int> rewind{};
    bool bringsPrevious = false;
};

// Holds all that a Capture and its thread share. Either may outlive the other.
struct CaptureChannel {
    explicit CaptureChannel(std::size_t historyBytes) : history(historyBytes) {}

    std::stop_source stop;
    History history;

    std::mutex mutex; // This guards the three members below.
    SourceStatus status;
    PlaybackCommands commands;
    bool hasNewCommands = false;
    std::condition_variable_any commandGiven;

    // Damage in compressed frames is found by the pipeline, which reports it through these.
    std::atomic<int> damagedInARow = 0;
    std::atomic<bool> hasSaidDamage = false;

    // This is held during each call to the listener, so that the listener can be safely disconnected.
    std::mutex listenerMutex;
    std::optional<CaptureListener> listener;

    template <typename Change> void command(Change change)
    {
        {
            const std::scoped_lock lock(mutex);
            change(commands);
            status.paused = commands.paused;
            status.hasHalted = false;
            hasNewCommands = true;
        }
        commandGiven.notify_all();
    }

    template <typename Call> void tell(Call call)
    {
        const std::scoped_lock lock(listenerMutex);
        if (listener)
            call(*listener);
    }

    template <typename Change> void publish(Change change)
    {
        {
            const std::scoped_lock lock(mutex);
            change(status);
        }
        tell([](const CaptureListener& told) { told.statusChanged(); });
    }
};

} // namespace kernelcam
