#include "end_to_end/program.h"

#include <csignal>

namespace kernelcam::test {
namespace {

TEST_F(Program, AKilledRecordingIsShortOfUnderASecond)
{
    // The picture is small, because a recorder that has fallen behind on a busy computer would fail this too.
    ffmpeg("-f lavfi -i testsrc2=s=160x90 -frames:v 1 still.png");
    for (const std::string text :
         {"scene:demo --mode 160x90@15 --record a.mp4", "scene:demo --mode 160x90@15 --record b.mkv",
          "still.png --record c.mp4", "scene:demo --mode 160x90@15 --take d.mkv"}) {
        const std::string name = words(text).back();
        Child child(command(text + " --views source"));
        ASSERT_TRUE(eventually([&] { return fs::exists(name); })); // It is made for the first frame.
        sleepFor(2.15);
        child.signal(SIGKILL);
        EXPECT_EQ(child.wait().status, 128 + SIGKILL);
        const std::vector<double> times = Footage(name).times();
        EXPECT_GT(times.back(), 1.15) << name;
        EXPECT_EQ(Footage(name).frames().size(), times.size()) << name;
    }
    EXPECT_GT(json::parse(succeed("process d.mkv --stats -"))["frames"]["processed"], 15);
}

TEST_F(Program, SignalsFinishTheFile)
{
    ffmpeg("-f lavfi -i testsrc2=s=320x180:d=1 short.mkv");
    ffmpeg("-stream_loop 999 -i short.mkv -c copy long.mkv");
    for (const auto& [text, number, status] :
         {std::tuple{"scene:demo --mode 320x180 --record a.mp4", SIGINT, 0},
          {"scene:demo --mode 320x180 --record b.mkv", SIGTERM, 0},
          {"process scene:demo --mode 320x180 -o c.mkv", SIGTERM, 0},
          {"process long.mkv -o d.mp4", SIGINT, 130}}) {
        const std::string name = words(text).back();
        Child child(command(std::string(text) + " --stats -"));
        ASSERT_TRUE(grows(name));
        child.signal(number);
        const Outcome outcome = child.wait();
        EXPECT_EQ(outcome.status, status) << text;
        const std::vector<double> times = Footage(name).times();
        EXPECT_GE(times.size(), json::parse(outcome.out)["frames"]["recorded"].get<std::size_t>()) << text;
        EXPECT_GT(Footage(name).duration(), times.back()) << text;
    }
}

TEST_F(Program, AWriteErrorIsNamedKeepsWhatWasWrittenAndSparesThePicture)
{
    for (const std::string text : {"process scene:demo --mode 320x180 -o a.mp4",
                                   "scene:demo --mode 320x180@60 --frames 240 --record b.mkv"}) {
        Arguments arguments = command(text + " --stats -");
        arguments.insert(arguments.begin(), {"prlimit", "--fsize=250000"});
        const Outcome outcome = Child(arguments).wait();
        const std::string name = words(text).back();
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.err, HasSubstr("Cannot write '" + name + "': File too large"));
        EXPECT_GT(Footage(name).frames().size(), 5U);
        if (name == "b.mkv") {
            EXPECT_EQ(json::parse(outcome.out)["frames"]["captured"], 240);
        }
    }
}

TEST_F(Program, AReadOnlyOrFullHomeCostsOnlyWhatWouldBeRemembered)
{
    // Even root cannot write in /proc. The size limit spares the pipe through which the output leaves.
    for (const std::string script : {"HOME=/proc \"$@\"", "(ulimit -f 0; \"$@\") 2>&1 | cat"}) {
        Arguments arguments = command("scene:demo --mode 64x48 --frames 5 --stats - --set blur.sigma=3");
        arguments.insert(arguments.begin(), {"bash", "-o", "pipefail", "-c", script, "bash"});
        succeed("scene:flow --mode 64x48 --frames 1");
        const std::string saved = textOf(".config/kernelcam/state.json");

        const Outcome outcome = Child(arguments).wait();
        EXPECT_EQ(outcome.status, 0) << script << outcome.out << outcome.err;
        EXPECT_THAT(outcome.out, HasSubstr("\"captured\": 5"));
        EXPECT_THAT(outcome.out + outcome.err, HasSubstr("could not be saved"));
        EXPECT_EQ(textOf(".config/kernelcam/state.json"), saved);
        EXPECT_EQ(entriesIn(".config/kernelcam"), 1);
    }
}

TEST_F(Program, TwoInstancesShareAHomeAndLeaveAWholeState)
{
    Child one(command("scene:demo --mode 64x48 --duration 1 --set blur.sigma=3 --record one.mp4"));
    Child other(command("scene:flow --mode 64x48 --duration 1 --set blur.sigma=5 --record other.mp4"));
    EXPECT_EQ(one.wait().status, 0);
    EXPECT_EQ(other.wait().status, 0);
    EXPECT_GT(Footage("one.mp4").duration() + Footage("other.mp4").duration(), 1);

    const json state = json::parse(textOf(".config/kernelcam/state.json"));
    EXPECT_THAT(state["settings"],
                HasSubstr(state["last_source"] == "scene:demo" ? "sigma = 3" : "sigma = 5"));
    EXPECT_EQ(entriesIn(".config/kernelcam"), 1);
}

} // namespace
} // namespace kernelcam::test
