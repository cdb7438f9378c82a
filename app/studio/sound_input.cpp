#include "studio/sound_input.h"
#include "base/text.h"
#include "common/log.h"
#include "record/recorder.h"

namespace kernelcam {

void SoundInput::turnOn(const std::string& name)
{
    turnOff();
    const auto post = [this, choice = choiceCount_](const MicrophoneInfo& device,
                                                    const std::string& problem) {
        QMetaObject::invokeMethod(
            this,
            [=, this] {
                if (choice == choiceCount_)
                    note(device, problem);
            },
            Qt::QueuedConnection);
    };
    microphone_ = std::make_unique<Microphone>(
        name, clock_,
        MicrophoneListener{
            .hear = [this](std::span<const float> samples, TimePoint start) { hear(samples, start); },
            .opened = [post](const MicrophoneInfo& device) { post(device, ""); },
            .lost = [post](const std::string& problem) { post({}, problem); }});
    Q_EMIT changed();
}

void SoundInput::turnOff()
{
    microphone_.reset();
    ++choiceCount_;
    device_ = {};
    hasSaidProblem_ = isMuted_ = false;
    Q_EMIT changed();
}

void SoundInput::setMuted(bool muted)
{
    isMuted_ = muted;
    Q_EMIT changed();
}

void SoundInput::addListener(const std::shared_ptr<Recorder>& recorder)
{
    const std::scoped_lock lock(mutex_);
    std::erase_if(listeners_, [](const auto& listener) { return listener.expired(); });
    listeners_.push_back(recorder);
}

void SoundInput::hear(std::span<const float> samples, TimePoint start)
{
    const std::vector<float> silence(isMuted_ ? samples.size() : 0);
    if (!silence.empty())
        samples = silence;
    float peak = peak_;
    for (const float sample : samples)
        peak = std::max(peak, std::abs(sample));
    peak_ = peak;
    const std::scoped_lock lock(mutex_);
    for (const auto& listener : listeners_) {
        if (const auto recorder = listener.lock())
            recorder->hear(samples, start);
    }
}

void SoundInput::note(const MicrophoneInfo& device, const std::string& problem)
{
    device_ = device;
    if (std::exchange(hasSaidProblem_, !problem.empty()) != !problem.empty()) {
        const Notice notice =
            problem.empty() ? Notice{"The microphone " + inQuotes(device.title) + " is being heard now."}
                            : Notice{problem + " The picture is still recorded, without sound.", true};
        (notice.isTrouble ? logWarning : logInfo)(notice.text);
        notices_.tell(notice);
    }
    Q_EMIT changed();
}

} // namespace kernelcam
