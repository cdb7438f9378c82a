// A video's damage, tracks and times all come through, or are counted and said.
#include "end_to_end/program.h"

#include <fmt/format.h>

#include <sys/stat.h>

namespace kernelcam::test {
namespace {

class Videos : public Program {
protected:
    static void zero(const Path& file, double fromShare, std::size_t count)
    {
        std::string bytes = textOf(file);
        const auto from = static_cast<std::size_t>(fromShare * static_cast<double>(bytes.size()));
        std::fill_n(&bytes[from], std::min(count, bytes.size() - from), '\0');
        writeText(file, bytes);
    }

    // Returns when each burst of sound begins, in seconds.
    static std::vector<double> beepsIn(const std::string& name)
    {
        const std::string samples =
            ffmpeg("-i " + name + " -map 0:a -af aresample=8000:async=1:first_pts=0 -ac 1 -f s8 -");
        std::vector<double> beeps;
        for (std::size_t index = 0; index < samples.size(); ++index) {
            const double time = static_cast<double>(index) / 8000;
            if (static_cast<signed char>(samples[index]) > 20 && (beeps.empty() || time > beeps.back() + 0.5))
                beeps.push_back(time);
        }
        return beeps;
    }
};

TEST_F(Videos, DamageIsCountedAndSaid)
{
    for (const std::string name : {"v.mp4", "v.mkv", "v.avi", "v.ts"}) {
        ffmpeg("-f lavfi -i testsrc2=s=160x120:d=2 -c:v libx264 -crf 8 -g 10 -movflags faststart " + name);
        const std::string whole = textOf(name);
        EXPECT_EQ(process(name).said, "") << name;
        for (const std::size_t count : {std::size_t{4096}, whole.size()}) {
            writeText(name, whole);
            zero(name, 0.5, count);
            Report report = process(name);
            json& losses = report.stats["losses"];
            EXPECT_THAT(report.said, HasSubstr("damaged")) << name << ' ' << count;
            EXPECT_TRUE(report.stats["dropped"]["source"] > 0 || losses["concealed"] > 0 ||
                        losses["cut_off"] > 0)
                << name << ' ' << count;
        }
    }
}

TEST_F(Videos, ADamagedTakeIsNoExactReplay)
{
    process("scene:demo --mode 160x90 --frames 20 --take take.mkv");
    const std::string whole = textOf("take.mkv");
    for (const std::size_t count : {std::size_t{4096}, whole.size()}) {
        writeText("take.mkv", whole);
        zero("take.mkv", 0.52, count);
        const Outcome outcome = run("process take.mkv --stats -");
        EXPECT_EQ(outcome.status, 1) << count;
        EXPECT_THAT(outcome.err, HasSubstr("not an exact replay"));
        json stats = json::parse(outcome.out);
        EXPECT_EQ(stats["frames"]["processed"].get<int>() + stats["dropped"]["source"].get<int>(), 20)
            << count;
    }
}

TEST_F(Videos, SoundStaysWithThePictureWhereRecordingsAreJoined)
{
    const std::string part =
        ffmpeg("-f lavfi -i testsrc2=s=64x48:d=3 -f lavfi -i aevalsrc=sin(3000*t)*between(t\\,1\\,1.2):d=3 "
               "-c:v libx264 -c:a aac -f mpegts -");
    writeText("joined.ts", part + part);
    for (const std::string name : {"o.mp4", "o.mkv"}) {
        process("joined.ts --views source -o " + name);
        EXPECT_THAT(beepsIn(name), testing::Pointwise(testing::DoubleNear(0.08), {1.0, 4.0})) << name;
    }
}

TEST_F(Videos, EveryTrackOfSoundIsKeptFromAFileOrAPipe)
{
    ffmpeg("-f lavfi -i testsrc2=s=64x48:d=1 -f lavfi -i sine=d=1 -map 0 -map 1 -map 1 -c:a aac "
           "-metadata:s:a:0 language=eng -metadata:s:a:1 language=fra two.mkv");
    process("two.mkv -o file.mp4");
    EXPECT_EQ(Footage("file.mp4").field("stream_tags=language", "a"), "eng\nfra");

    ASSERT_EQ(mkfifo("pipe", 0600), 0);
    Child feeder({"dd", "if=two.mkv", "of=pipe"});
    process("pipe -o piped.mkv");
    EXPECT_EQ(Footage("piped.mkv").field("stream_tags=language", "a"), "eng\nfra");
    EXPECT_GT(ffmpeg("-i piped.mkv -map 0:a:1 -f s8 -").size(), 43000U);
}

TEST_F(Videos, TheDefaultTrackPlaysAndThePosterIsSaidToBeLeftOut)
{
    ffmpeg("-f lavfi -i color=s=320x240:d=0.04 -f lavfi -i testsrc2=s=64x48:d=1 -map 0 -map 1 "
           "-disposition:0 0 -disposition:1 default poster.mkv");
    Report report = process("poster.mkv -o o.mp4");
    EXPECT_EQ(report.stats["frames"]["processed"], 25);
    EXPECT_EQ(report.stats["losses"]["tracks"], 1);
    EXPECT_THAT(report.said, HasSubstr("track 1 (video) is left out"));
}

TEST_F(Videos, AnUnevenRateIsMeasuredAndOneTooHighForItsOutputIsSaid)
{
    ffmpeg("-f lavfi -i testsrc2=s=64x48:r=30:d=3 -vf settb=1/1000,setpts=PTS+mod(N*N*7\\,11) -vsync "
           "passthrough -enc_time_base 1/1000 jitter.wmv");
    EXPECT_NEAR(process("jitter.wmv").stats["source"]["fps"].get<double>(), 30, 0.3);

    ffmpeg("-f lavfi -i testsrc2=s=64x48:r=2000:d=0.1 fast.mp4");
    Report report = process("fast.mp4 --views source -o slow.mkv");
    EXPECT_GT(report.stats["losses"]["retimed"], 0);
    EXPECT_THAT(report.said, HasSubstr("Write .mp4 to keep the times"));
    process("fast.mp4 --views source -o right.mp4");
    EXPECT_NEAR(Footage("right.mp4").duration(), 0.1, 0.002);
}

} // namespace
} // namespace kernelcam::test
