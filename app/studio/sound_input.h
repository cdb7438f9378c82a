#pragma once

#include "common/notices.h"
#include "sound/microphone.h"
#include <atomic>
#include <mutex>

namespace kernelcam {

class Recorder;

// Holds the microphone, which is off until the user chooses one, and passes its sound to recordings.
// Threads: the GUI's.
class SoundInput final : public QObject {
    Q_OBJECT

public:
    SoundInput(Notices& notices, SharedClock clock) : notices_(notices), clock_(std::move(clock)) {}

    void turnOn(const std::string& name); // An empty name means the default microphone.
    void turnOff();
    void setMuted(bool muted);
    void addListener(const std::shared_ptr<Recorder>& recorder);

    bool isOn() const { return microphone_ != nullptr; }
    bool isMuted() const { return isMuted_; }
    const MicrophoneInfo& device() const { return device_; } // Its name is empty while none is being heard.
    float takePeak() { return peak_.exchange(0); } // Returns the peak since the last call, from 0 to 1.

Q_SIGNALS:
    void changed();

private:
    void hear(std::span<const float> samples, TimePoint start);
    void note(const MicrophoneInfo& device, const std::string& problem);

    Notices& notices_;
    SharedClock clock_;
    MicrophoneInfo device_;
    bool hasSaidProblem_ = false;
    int choiceCount_ = 0; // News from a microphone that has since been replaced is ignored.
    std::atomic<bool> isMuted_ = false;
    std::atomic<float> peak_ = 0;
    std::mutex mutex_; // This guards the listeners.
    std::vector<std::weak_ptr<Recorder>> listeners_;
    std::unique_ptr<Microphone> microphone_;
};

} // namespace kernelcam
