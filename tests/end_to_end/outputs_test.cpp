// No output ruins another file, and whatever an output cannot hold is said.
#include "end_to_end/program.h"

#include <fmt/format.h>
#include <opencv2/imgcodecs.hpp>

#include <csignal>

namespace kernelcam::test {
namespace {

class Outputs : public Program {
protected:
    static constexpr std::string_view tinyScene = "scene:demo --mode 64x36 --views source";

    static Arguments under(const Arguments& wrapper, const std::string& text)
    {
        Arguments arguments = command(text);
        arguments.insert(arguments.begin(), wrapper.begin(), wrapper.end());
        return arguments;
    }
};

TEST_F(Outputs, AnInputIsRefusedAsAnOutputHoweverItIsSpelt)
{
    ffmpeg("-f lavfi -i testsrc2=s=64x48:d=0.4 in.mp4");
    const std::string before = textOf("in.mp4");
    fs::create_symlink("in.mp4", "soft.mp4");
    fs::create_hard_link("in.mp4", "hard.mp4");
    writeText("list.ffconcat", "ffconcat version 1.0\nfile in.mp4\n");
    for (const std::string text :
         {"in.mp4 -o new/../in.mp4", "in.mp4 --stats new/../in.mp4", "in.mp4 -o soft.mp4",
          "in.mp4 -o hard.mp4", "in.mp4 -o new/../soft.mp4", "list.ffconcat -o in.mp4"}) {
        const Outcome outcome = run("process " + text + " --overwrite");
        EXPECT_EQ(outcome.status, 2) << text;
        EXPECT_THAT(outcome.err, HasSubstr("is the input")) << text;
        ASSERT_TRUE(textOf("in.mp4") == before) << text;
    }
    EXPECT_FALSE(fs::exists("new"));
}

TEST_F(Outputs, TwoOutputsCannotShareAFile)
{
    for (const std::string text :
         {"-o o.mp4 --stats o.mp4", "-o {view}.mkv --take source.mkv", "-o f%d.png --stats sub/../f1.png"}) {
        const Outcome outcome = run(fmt::format("process {} --frames 3 --overwrite {}", tinyScene, text));
        EXPECT_EQ(outcome.status, 2) << text;
        EXPECT_THAT(outcome.err, HasSubstr("would both write")) << text;
    }
    EXPECT_FALSE(fs::exists("o.mp4") || fs::exists("source.mkv") || fs::exists("f0.png"));
}

TEST_F(Outputs, ARecordingThatIsRenamedLeavesItsOldNameAlone)
{
    Child first(command("scene:demo --mode 160x90 --views source --record r.mp4"));
    ASSERT_TRUE(grows("r.mp4"));
    fs::rename("r.mp4", "first.mp4");
    Child second(command("scene:demo --mode 128x72 --views source --record r.mp4"));
    ASSERT_TRUE(grows("r.mp4"));
    first.signal(SIGINT);
    EXPECT_EQ(first.wait().status, 0);
    EXPECT_TRUE(grows("r.mp4", fs::file_size("r.mp4") + 3000));
    second.signal(SIGINT);
    EXPECT_EQ(second.wait().status, 0);
    EXPECT_EQ(Footage("first.mp4").frames().at(1).cols, 160);
    EXPECT_EQ(Footage("r.mp4").frames().at(1).cols, 128);
}

TEST_F(Outputs, DeletingTheFolderStopsTheRunWithAnError)
{
    Child child(under({"timeout", "30"}, fmt::format("process {} -o gone/r.mkv", tinyScene)));
    ASSERT_TRUE(grows("gone/r.mkv"));
    fs::remove_all("gone");
    const Outcome outcome = child.wait();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("was deleted while it was being written"));
}

TEST_F(Outputs, AnOldFileStaysUntilTheNewOneIsWhole)
{
    for (const std::string name : {"a.mp4", "b.mkv", "c.png"}) {
        writeText(name, "precious");
        const Outcome outcome =
            Child(
                under({"prlimit", "--fsize=60000"},
                      "process scene:demo --mode 480x270 --frames 200 --views source --overwrite -o " + name))
                .wait();
        EXPECT_EQ(outcome.status, 1) << name;
        EXPECT_TRUE(textOf(name) == "precious") << name;
    }
}

TEST_F(Outputs, AKilledRecordingStaysBesideTheOldFileForGood)
{
    writeText("r.mp4", "precious");
    Child child(command("scene:demo --mode 160x90 --views source --overwrite --record r.mp4"));
    ASSERT_TRUE(grows("r (unfinished).mp4", 24000)); // By then, its first fragment is whole.
    child.signal(SIGKILL);
    child.wait();
    EXPECT_TRUE(textOf("r.mp4") == "precious");

    process(fmt::format("{} --frames 3 --overwrite -o r.mp4", tinyScene));
    EXPECT_EQ(Footage("r.mp4").frames().size(), 3U);
    EXPECT_EQ(Footage("r (unfinished).mp4").frames().at(0).cols, 160);
}

TEST_F(Outputs, ReplacingAFileKeepsItsModeAndClearsDeadRunsScratchFiles)
{
    Child ended({"true"});
    const std::string dead = fmt::format(".kernelcam-{}-0.part", ended.id());
    const std::string alive = fmt::format(".kernelcam-{}-0.part", getpid());
    ended.wait();
    for (const std::string& name : {dead, alive, std::string("r.mp4")})
        writeText(name, "old");
    const fs::perms secret = fs::perms::owner_read | fs::perms::owner_write;
    fs::permissions("r.mp4", secret);
    process(fmt::format("{} --frames 3 --overwrite -o r.mp4", tinyScene));
    EXPECT_EQ(fs::status("r.mp4").permissions(), secret);
    EXPECT_FALSE(fs::exists(dead));
    EXPECT_TRUE(fs::exists(alive));
}

TEST_F(Outputs, StaleFramesOfALongerSeriesAreCountedAndSaid)
{
    process(fmt::format("{} --frames 20 -o f%02d.png", tinyScene));
    Report report = process(fmt::format("{} --frames 5 -o f%02d.png --overwrite", tinyScene));
    EXPECT_EQ(report.stats["losses"]["stale_files"], 15);
    EXPECT_THAT(report.said, HasSubstr("15 later ones"));
    EXPECT_TRUE(fs::exists("f19.png"));
}

TEST_F(Outputs, RescaledFramesAreCountedAndSaidOnce)
{
    fs::create_directory("set");
    for (const int number : {1, 2, 3})
        cv::imwrite(fmt::format("set/{}.png", number), cv::Mat(32 * number, 32, CV_8U, 90));
    Report report = process("set --views grey --lossless -o o.mkv");
    EXPECT_EQ(report.stats["losses"]["rescaled"], 2);
    EXPECT_THAT(report.said, HasSubstr("rescaled"));
    EXPECT_EQ(report.said.find("rescaled"), report.said.rfind("rescaled"));
}

TEST_F(Outputs, APercentageIsPlainTextAndAnAddressIsNoFile)
{
    process(fmt::format("{} --frames 1 -o 50%dark.png", tinyScene));
    EXPECT_TRUE(fs::exists("50%dark.png"));
    const Outcome outcome = run(fmt::format("process {} --frames 1 -o http://127.0.0.1/x.mkv", tinyScene));
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("an output is a file"));
    EXPECT_FALSE(fs::exists("http:"));
}

TEST_F(Outputs, AFullStandardOutputFailsTheRun)
{
    for (const std::string& text :
         {fmt::format("process {} --frames 1 --stats -", tinyScene), std::string("params")}) {
        const Outcome outcome = Child(under({"sh", "-c", R"(exec "$@" >/dev/full)", "sh"}, text)).wait();
        EXPECT_EQ(outcome.status, 1) << text;
        EXPECT_THAT(outcome.err, HasSubstr("standard output")) << text;
    }
}

TEST_F(Outputs, AnOptionThatHasNoEffectIsWarnedOf)
{
    ffmpeg("-f lavfi -i testsrc2=s=64x48:d=0.2 in.mp4 -frames:v 1 in.png");
    for (const auto& [text, warning] :
         {std::pair{"in.mp4 --mode 32x32", "--mode has no effect"},
          {"in.png --mode 32x32", "in --mode have no effect"},
          {"in.mp4 --views grey --canvas 32x32 -o a.mp4", "--canvas has no effect"},
          {"in.mp4 --canvas 32x32", "no effect without -o"}})
        EXPECT_THAT(process(text).said, HasSubstr(warning));
    EXPECT_THAT(process("in.mp4 --canvas 64x64 -o b.mp4").said, Not(HasSubstr("no effect")));
}

} // namespace
} // namespace kernelcam::test
