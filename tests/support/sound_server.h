#pragma once

#include "support/programs.h"
#include "support/sandbox.h"
#include <opencv2/core.hpp>

namespace kernelcam::test {

// A real PulseAudio server in the test's folder, whose only microphone hears a steady tone.
class SoundServer {
public:
    SoundServer()
    {
        EXPECT_TRUE(eventually([] { return Child(words("pactl info")).wait().status == 0; }));
        plugIn();
    }

    // The server's own tone comes in bursts ahead of time, as no microphone's does, so FFmpeg plays one.
    void plugIn()
    {
        control("load-module module-pipe-source source_name=lapel source_properties=device.description=Lapel "
                "format=s16le rate=48000 channels=1 file=" +
                socket_ + ".fifo");
        tone_.emplace(words("ffmpeg -v quiet -nostdin -y -re -f lavfi -i sine=440:r=48000 -af volume=4 "
                            "-flush_packets 1 -f s16le " +
                            socket_ + ".fifo"));
    }

    void unplug()
    {
        control("unload-module module-pipe-source");
        tone_.reset();
    }

private:
    static void control(const std::string& command)
    {
        EXPECT_EQ(Child(words("pactl " + command)).wait().status, 0) << command;
    }

    std::string socket_ = std::filesystem::absolute("pulse");
    Child server_{{"env", "PULSE_RUNTIME_PATH=" + socket_ + ".run", "pulseaudio", "-n", "--exit-idle-time=-1",
                   "--disable-shm", "--realtime=no", "-L",
                   "module-native-protocol-unix auth-anonymous=1 socket=" + socket_}};
    std::optional<Child> tone_;
};

// Returns how loud a file's sound is in each hundredth of a second, as a root mean square.
inline std::vector<double> loudnessOf(const std::string& file)
{
    std::string bytes = ffmpeg(
        "-i " + file +
        " -vn -af aresample=first_pts=0:min_comp=0.001:min_hard_comp=0.005 -ar 48000 -ac 1 -f f32le -");
    constexpr int count = 480;
    std::vector<double> levels;
    for (std::size_t at = 0; at + count * sizeof(float) <= bytes.size(); at += count * sizeof(float))
        levels.push_back(cv::norm(cv::Mat(1, count, CV_32F, &bytes[at])) / std::sqrt(count));
    return levels;
}

} // namespace kernelcam::test
