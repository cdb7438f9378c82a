#pragma once

#include "base/clock.h"
#include <functional>
#include <span>
#include <string>
#include <thread>
#include <vector>

namespace kernelcam {

struct MicrophoneInfo {
    std::string name; // This is the sound server's own name for it.
    std::string title;
    bool isDefault = false;
    bool isMonitor = false; // A monitor hears what the computer plays.
};

// Throws Error if there is no sound server.
std::vector<MicrophoneInfo> listMicrophones();

// These are called on the microphone's thread, and never after the Microphone is destroyed.
struct MicrophoneListener {
    std::function<void(std::span<const float> samples, TimePoint start)> hear;
    std::function<void(const MicrophoneInfo&)> opened;
    std::function<void(const std::string& problem)> lost;
};

// Reads a microphone at voiceRate, through PulseAudio or PipeWire. One that is missing or unplugged is waited
// for.
class Microphone {
public:
    // `wanted` is a name, or a part of a title. If it is empty, the default microphone is taken.
    Microphone(std::string wanted, SharedClock clock, MicrophoneListener listener);

private:
    void listen(const std::stop_token& stop);

    std::string wanted_;
    SharedClock clock_;
    MicrophoneListener listener_;
    std::jthread worker_;
};

} // namespace kernelcam
