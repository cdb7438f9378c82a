#include "end_to_end/program.h"
#include "sound/microphone.h"
#include "support/sound_server.h"
#include <csignal>
#include <future>

namespace kernelcam::test {

namespace {

class Talking : public Program {};

class Listening : public Program, public testing::WithParamInterface<const char*> {
protected:
    // Returns the title of the source that is opened, or else the reason why none is.
    static std::string opened(const std::string& wanted)
    {
        std::promise<std::string> first;
        std::once_flag once;
        const auto tell = [&](const std::string& text) {
            std::call_once(once, [&] { first.set_value(text); });
        };
        std::future<std::string> answer = first.get_future();
        const Microphone microphone(wanted, realClock(),
                                    {.hear = [](std::span<const float>, TimePoint) {},
                                     .opened = [&](const MicrophoneInfo& info) { tell(info.title); },
                                     .lost = tell});
        return answer.get();
    }
};
INSTANTIATE_TEST_SUITE_P(, Listening, everySoundServer);

TEST_P(Listening, WhatTheComputerPlaysIsHeardOnlyWhenThatIsAskedFor)
{
    SKIP_WITHOUT_SOUND_SERVERS();
    SoundServer server(GetParam());
    EXPECT_EQ(opened(""), "Lapel");
    server.unplug();
    EXPECT_THAT(opened(""), HasSubstr("There is no microphone."));
    EXPECT_THAT(opened("output"), HasSubstr("There is no microphone named"));
    for (const char* name : {"Monitor", "auto_null.monitor"})
        EXPECT_EQ(opened(name), "Monitor of Dummy Output");
    server.plugIn();
    SoundServer::control("set-default-source auto_null.monitor");
    EXPECT_EQ(opened(""), "Lapel");
}

TEST_P(Listening, SoundSurvivesAKillAsThePictureDoes)
{
    SKIP_WITHOUT_SOUND_SERVERS();
    const SoundServer server(GetParam());
    for (const std::string name : {"killed.mp4", "killed.mkv"}) {
        Child window(command("scene:demo --mode 64x36 --microphone lapel --record " + name));
        ASSERT_TRUE(grows(name, 60000));
        window.signal(SIGKILL);
        window.wait();
        const std::vector<double> loudness = loudnessOf(name);
        EXPECT_NEAR(static_cast<double>(loudness.size()) / 100, Footage(name).times().back(), 0.8);
        EXPECT_GT(std::ranges::count_if(loudness, [](double level) { return level > 0.1; }),
                  std::ssize(loudness) / 2);
    }
}

TEST_F(Talking, WithoutAMicrophoneThePictureIsStillRecordedAndWithoutALoopbackTheRemedyIsGiven)
{

    const Outcome outcome = run(
        "scene:demo --mode 64x36 --duration 1 --microphone --as-shown --canvas 320x240 --record silent.mp4");
    EXPECT_THAT(reportOf(outcome).said, HasSubstr("The picture is still recorded"));
    EXPECT_EQ(Footage("silent.mp4").frames().back().size(), cv::Size(320, 240));
    EXPECT_THAT(succeed("doctor"), HasSubstr("modprobe v4l2loopback"));
    EXPECT_THAT(run("scene:demo --virtual-camera --duration 1").err, HasSubstr("modprobe v4l2loopback"));
}

} // namespace

} // namespace kernelcam::test
