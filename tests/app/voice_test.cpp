#include "record/recorder.h"
#include "sound/sound_aligner.h"
#include "support/rig.h"
#include "support/sound_server.h"
#include <fmt/format.h>
#include <opencv2/core.hpp>

namespace kernelcam::test {

namespace {

class Voice : public Sandbox {};

// The card clicks whenever its own clock says that ten more seconds have passed, and its pieces arrive late
// by chance.
TEST_F(Voice, StaysInStepForAnHourWithACardThatDrifts)
{
    constexpr int rate = 2000;
    constexpr int piece = rate / 50;
    for (const double speed : {0.999, 1.001}) {
        SoundAligner aligner(rate);
        SoundClock clock(rate);
        cv::RNG random(7);
        const auto lateness = [&] { return -0.006 * std::log(random.uniform(1e-9, 1.0)); };
        std::vector<float> track;
        for (int number = 0; number < 3600 * 50; ++number) {
            std::vector<float> samples(piece, 0.1F);
            samples[0] = number % 500 == 250 ? 1 : 0.1F;
            aligner.add(samples, clock.steadied(number / 50.0 / speed + lateness(), piece), track);
        }
        for (int click = 0; click < 360; ++click) {
            const auto due = track.begin() + std::lround((10 * click + 5) / speed * rate);
            ASSERT_NEAR(std::max_element(due - rate, due + rate) - due, 0, 0.015 * rate) << click;
        }
        EXPECT_GT(*std::min_element(track.begin() + rate, track.end()), -0.3F);
        EXPECT_EQ(std::count(track.begin() + rate, track.end(), 0.0F), 0) << "Silence has been put in.";
    }
}

TEST_F(Voice, AFlashAndItsBeepStayTogetherThroughAPauseAFrozenPictureAndAGap)
{
    std::vector<SharedResult> pictures;
    for (const std::string colour : {"black", "white"}) {
        ffmpeg(fmt::format("-f lavfi -i color={0}:64x48 -frames:v 1 {0}.png", colour));
        pictures.push_back(Rig(Rig::Batch).play(colour + ".png").at(0));
    }
    for (const char* name : {"voice.mp4", "voice.mkv"}) {
        const auto clock = std::make_shared<TestClock>();
        clock->stop();
        Recorder recorder({.path = name, .views = {"grey"}, .hasVoice = true}, nullptr, clock);
        // There is a flash at 1, 5 and 8 s. From 2 to 3 s is paused, from 4 to 5 s frozen, and from 6 to 7 s
        // unheard.
        for (int tick = 0; tick < 90; ++tick, clock->advance(0.1)) {
            recorder.setPaused(tick / 10 == 2);
            const bool flashes = tick == 10 || tick == 50 || tick == 80;
            Result result = *pictures[flashes ? 1 : 0];
            result.moment = clock->now();
            if (tick / 10 != 4)
                recorder.consume(std::make_shared<Result>(result));
            std::vector<float> samples(voiceRate / 10);
            for (std::size_t i = 0; flashes && i < samples.size(); ++i)
                samples[i] = 0.5F * std::sin(static_cast<float>(i) / 10);
            if (tick / 10 != 6)
                recorder.hear(samples, clock->now());
            const double due = tick / 10 == 2 || tick / 10 == 4 ? 0 : 0.1 * (tick < 20 ? tick : tick - 10);
            ASSERT_TRUE(eventually([&] { return recorder.status().seconds >= due; }));
        }
        recorder.stop();
        recorder.wait();

        const std::vector<double> loudness = loudnessOf(name);
        std::vector<double> beeps;
        for (std::size_t i = 1; i < loudness.size(); ++i) {
            if (loudness[i] > 0.2 && loudness[i - 1] <= 0.2)
                beeps.push_back(static_cast<double>(i) / 100);
        }
        const std::vector<double> times = Footage(name).times();
        const std::vector<cv::Mat> frames = Footage(name).frames(1);
        std::vector<double> flashes;
        for (std::size_t i = 0; i < frames.size(); ++i) {
            if (cv::mean(frames[i])[0] > 128)
                flashes.push_back(times.at(i));
        }
        EXPECT_THAT(flashes, testing::Pointwise(testing::DoubleNear(0.002), {1.0, 4.0, 7.0})) << name;
        EXPECT_THAT(beeps, testing::Pointwise(testing::DoubleNear(0.011), flashes)) << name;
        EXPECT_NEAR(static_cast<double>(loudness.size()) / 100, 8, 0.05) << name;
    }
}

} // namespace

} // namespace kernelcam::test
