#pragma once

#include "support/programs.h"
#include "support/requirements.h"
#include "support/sandbox.h"

#include <opencv2/core.hpp>

#include <list>

namespace kernelcam::test {

#define SKIP_WITHOUT_SOUND_SERVERS()                                                                         \
    if (!SoundServer::isUnpacked())                                                                          \
    SKIP_FOR_LACK_OF("tools", "There are no sound servers. On Debian, ./dev test unpacks them.")

inline const auto everySoundServer = testing::Values("pulseaudio", "pipewire");

// A real PulseAudio or PipeWire in the test's folder. It has speakers, and a microphone that hears a steady
// tone.
class SoundServer {
public:
    static bool isUnpacked()
    {
        return std::filesystem::exists(KERNELCAM_SOURCE_DIR "/build/sound-servers/complete");
    }

    explicit SoundServer(std::string_view kind)
    {
        if (kind == "pipewire") {
            programs_.emplace_front(Arguments{"dbus-daemon", "--session", "--nofork",
                                              "--address=unix:path=" + (folder_ / "sound-bus").string()});
            programs_.emplace_front(unpacked("pipewire"));
            EXPECT_TRUE(eventually(
                [this] { return exists(folder_ / "pipewire-0") && exists(folder_ / "sound-bus"); }));
            programs_.emplace_front(unpacked("wireplumber"));
            programs_.emplace_front(unpacked("pipewire-pulse"));
        } else {
            programs_.emplace_front(
                unpacked("pulseaudio -n --exit-idle-time=-1 --disable-shm --realtime=no -L "
                         "module-native-protocol-unix -L module-always-sink"));
        }
        awaitDefaultSource(".monitor");
        plugIn();
    }

    // The server's own tone comes in bursts ahead of time, as no microphone's does, so FFmpeg plays one.
    void plugIn()
    {
        const std::string pipe = folder_ / ("tone-" + std::to_string(++plugCount_));
        control("load-module module-pipe-source source_name=lapel source_properties=device.description=Lapel "
                "format=s16le rate=48000 channels=1 file=" +
                pipe);
        awaitDefaultSource("lapel");
        tone_.emplace(words("ffmpeg -v quiet -nostdin -y -re -f lavfi -i sine=440:r=48000 -af volume=4 "
                            "-flush_packets 1 -f s16le " +
                            pipe));
    }

    void unplug()
    {
        control("unload-module module-pipe-source");
        tone_.reset();
        awaitDefaultSource(".monitor");
    }

    static void control(const std::string& command)
    {
        EXPECT_EQ(Child(unpacked("pactl " + command)).wait().status, 0) << command;
    }

private:
    static Arguments unpacked(const std::string& command)
    {
        Arguments arguments = words(command);
        arguments.insert(arguments.begin(), KERNELCAM_SOURCE_DIR "/tests/support/sound-server");
        return arguments;
    }

    static void awaitDefaultSource(const std::string& ending)
    {
        EXPECT_TRUE(eventually([&] {
            return Child(unpacked("pactl get-default-source")).wait().out.ends_with(ending + '\n');
        })) << ending;
    }

    Path folder_ = std::filesystem::current_path();
    std::list<Child> programs_;
    std::optional<Child> tone_;
    int plugCount_ = 0;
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
