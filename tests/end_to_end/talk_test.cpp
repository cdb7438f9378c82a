#include "end_to_end/program.h"
#include "support/sound_server.h"
#include <csignal>

namespace kernelcam::test {

namespace {

class Talking : public Program {};

TEST_F(Talking, SoundSurvivesAKillAsThePictureDoes)
{
    const SoundServer server;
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
