#include "end_to_end/program.h"

#include "support/loopback_server.h"
#include "support/pixels.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/video/tracking.hpp>

#include <csignal>

namespace kernelcam::test {
namespace {

TEST_F(Program, EachMistakeGivesOneClearLineAndTheRightStatus)
{
    writeText("taken.png", "mine");
    writeText("bad.toml", "[blur]\nsigma = 50");
    for (const auto& [text, status, message] : std::vector<std::tuple<std::string, int, std::string>>{
             {"process missing.mp4 -o o.png", 1, "'missing.mp4': there is no such file"},
             {"missing.mp4", 1, "'missing.mp4': there is no such file"},
             {"bad.toml --duration 5", 1, "'bad.toml' is not a video"},
             {"process 3 -o o.png", 1, "is not connected"},
             {"process scene:demo -o taken.png/o.png", 1, "Cannot create the folder 'taken.png'"},
             {"scene:demo --record taken.png/o.mp4", 1, "Cannot create the folder 'taken.png'"},
             {"process scene:demo -o o.png --backend cuda --gpu 200", 1, ""},
             {"process scene:demo -o o.png --set blur.sgma=2", 2, "Did you mean blur.sigma?"},
             {"--set sobel.gain=99", 2, "from 0.05 to 16"},
             {"process scene:demo -o o.png --preset bad.toml", 2, "'bad.toml', line 2"},
             {"process scene:demo -o o.png --views edges", 2, "no view 'edges'"},
             {"process scene:demo -o o.png --mode 9000x100", 2, "9000x100, and the limit is 8192"},
             {"process scene:demo -o o.png --frames 0", 2, "--frames cannot be '0'"},
             {"process scene:demo -o o.png --frames 1,000", 2, "ambiguous"},
             {"process scene:demo -o o.png --frames 1 --set mog2.history=5,000", 2, "ambiguous"},
             {"process scene:demo -o o.png --frames 1 --set input.range=7..7", 2, "two different numbers"},
             {"process scene:nope -o o.png", 2, "no scene 'scene:nope'"},
             {"process scene:demo", 2, "nothing to write"},
             {"process scene:demo -o o.gif", 2, "must end in"},
             {"process scene:demo -o o.mp4 --lossless", 2, "cannot be lossless"},
             {"process scene:demo -o taken.png", 2, "exists already"},
             {"process taken.png -o ./taken.png --overwrite", 2, "is the input"},
             {"process scene:demo -o o.png --add a=blur:b --add b=blur", 2, "a reads b reads a"},
             {"process scene:demo -o o.png --add a=blur:nope", 2, "'a' cannot read 'nope'"},
             {"--add a=blur --add a=median", 2, "named 'a' already"},
             {"process scene:demo -o o.flo --add a=flow --add b=flow", 2, "several: a, b"},
             {"--nonsense", 2, "--nonsense"},
             {"bench --workload nope", 2, "no workload 'nope'"}}) {
        const Outcome outcome = run(text);
        EXPECT_EQ(outcome.status, status) << text;
        EXPECT_THAT(outcome.err, HasSubstr(message)) << text;
        EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << text << ": " << outcome.err;
        EXPECT_EQ(outcome.out, "") << text;
    }
    EXPECT_EQ(textOf("taken.png"), "mine");
    EXPECT_FALSE(fs::exists("o.png"));
}

TEST_F(Program, WithNoDisplayTheWindowSaysSo)
{
    for (const char* name : {"QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"})
        unsetenv(name);
    const Outcome outcome = run("scene:demo");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("no display"));
}

TEST_F(Program, APasswordIsInNeitherTheProcessListNorAMessage)
{
    std::atomic<bool> connected = false;
    const LoopbackServer server([&](const LoopbackServer::Connection& client) {
        connected = true;
        client.fallSilent();
    });
    const std::string url = "http://ann:s3cret@" + server.address() + "/";
    Child child(command("process " + url + " -o o.mp4 --verbose"));
    ASSERT_TRUE(eventually([&] { return connected.load(); }));
    std::string seen = textOf("/proc/" + std::to_string(child.id()) + "/cmdline");
    const Outcome timedOut = child.wait();
    EXPECT_EQ(timedOut.status, 1);
    EXPECT_THAT(timedOut.err, HasSubstr(server.address() + "/': it timed out"));
    seen += timedOut.err + run("scene:demo " + url).err + textOf(".local/state/kernelcam/kernelcam.log");
    EXPECT_THAT(seen, Not(HasSubstr("s3cret")));
}

TEST_F(Program, ProcessWritesNumberedImagesAndStatistics)
{
    const json stats = json::parse(succeed(
        "process scene:demo --mode 99x55@10 --duration 0.5 --backend cpu -o out/{view}-%04d.png --stats -"));
    EXPECT_EQ(stats["frames"], json::parse(R"({"captured": 5, "processed": 5, "shown": 0, "recorded": 5})"));
    EXPECT_EQ(
        stats["source"],
        json::parse(
            R"({"name": "scene:demo", "width": 99, "height": 55, "fps": 10.0, "format": "BGR", "reconnects": 0})"));
    EXPECT_TRUE(stats["ms"]["gpu"].is_null());
    EXPECT_GT(stats["ms"]["process"]["p50"], 0);
    EXPECT_EQ(std::distance(fs::directory_iterator("out"), {}), 20);

    cv::Mat grey;
    cv::cvtColor(cv::imread("out/source-0004.png"), grey, cv::COLOR_BGR2GRAY);
    EXPECT_TRUE(sameImage(cv::imread("out/grey-0004.png", cv::IMREAD_UNCHANGED), grey));
    succeed("process out/source-0004.png -o tiled.png");
    EXPECT_TRUE(
        sameImage(cv::imread("tiled.png")(cv::Rect(99, 55, 99, 55)), cv::imread("out/sobel-0004.png")));
    EXPECT_EQ(run("process scene:demo --frames 1 -o out/{view}-%04d.png").status, 2);
    EXPECT_THAT(textOf(".local/state/kernelcam/kernelcam.log"), HasSubstr("Playing scene:demo"));
}

TEST_F(Program, APictureCarriesItsSettingsAndSetWinsOverThem)
{
    const std::string scene = "process scene:demo --mode 99x55 --frames 1 ";
    succeed(scene + "--views sobel --set blur.sigma=2.5 --set sobel.gain=3 -o a.png");
    succeed(scene + "--preset a.png -o b.png");
    succeed(scene + "--set sobel.gain=1 --preset a.png -o c.png");
    succeed(scene + "--views sobel --set blur.sigma=2.5 -o d.png");
    EXPECT_TRUE(sameImage(cv::imread("b.png"), cv::imread("a.png")));
    EXPECT_TRUE(sameImage(cv::imread("c.png"), cv::imread("d.png")));
    EXPECT_FALSE(sameImage(cv::imread("c.png"), cv::imread("a.png")));
}

TEST_F(Program, AChainIsWrittenOutAndCarriedByItsPicturesAndItsTake)
{
    const std::string scene = "process scene:demo --mode 99x55 --frames 1 ";
    succeed(scene + "--set b.radius=2 --add a=swap-rb --add b=median -o {view}.png --take take.mkv");
    cv::Mat expected;
    cv::cvtColor(cv::imread("source.png"), expected, cv::COLOR_BGR2RGB);
    EXPECT_TRUE(sameImage(cv::imread("a.png"), expected));
    cv::medianBlur(expected, expected, 5);
    EXPECT_TRUE(sameImage(cv::imread("b.png"), expected));

    succeed(scene + "--preset b.png -o again.png");
    EXPECT_TRUE(sameImage(cv::imread("again.png"), expected));
    succeed("process take.mkv --views b -o replayed.png");
    EXPECT_TRUE(sameImage(cv::imread("replayed.png"), expected));
    succeed("process take.mkv --set b.bypass=true --add c=swap-rb:b --views c -o retuned.png");
    EXPECT_TRUE(sameImage(cv::imread("retuned.png"), cv::imread("source.png")));
    EXPECT_EQ(run("process take.mkv --set d.radius=1 -o never.png").status, 2);
}

TEST_F(Program, ProcessWritesTheFlowAtFullResolutionAndFrameZerosIsZero)
{
    succeed("process scene:flow --mode 641x361 --frames 2 -o flow/%04d.flo");
    EXPECT_EQ(cv::norm(cv::readOpticalFlow("flow/0000.flo")), 0);
    const cv::Mat flow = cv::readOpticalFlow("flow/0001.flo");
    ASSERT_EQ(flow.size(), cv::Size(641, 361));
    EXPECT_LT(cv::norm(cv::mean(flow.colRange(10, 150)) - cv::Scalar(-2, 1)), 0.1);
    EXPECT_EQ(run("scene:flow --screenshot window.flo").status, 2);
}

TEST_F(Program, TheKernelViewHasTheChannelsOfItsInputAndPresetsNeedNoFiles)
{
    fs::create_directory("emboss");
    succeed("process scene:demo --mode 64x36 --frames 1 --preset Emboss -o {view}.png");
    succeed(
        "process scene:demo --mode 64x36 --frames 1 --views kernel --set kernel.input=source -o colour.png");
    EXPECT_EQ(cv::imread("kernel.png", cv::IMREAD_UNCHANGED).channels(), 1);
    EXPECT_EQ(cv::imread("colour.png", cv::IMREAD_UNCHANGED).channels(), 3);
}

TEST_F(Program, ARefusedModelFailsTheRunButTheOtherViewsAreWritten)
{
    Arguments arguments = command("process scene:motion --frames 2 --views grey,mask -o {view}.png");
    arguments.insert(arguments.begin(), {"env", "KERNELCAM_MODEL_MIB=10"});
    const Outcome outcome = Child(arguments).wait();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err,
                HasSubstr("The mog2 model of a 1280x720 picture needs 89 MiB, and there is room for 10"));
    EXPECT_GT(cv::mean(cv::imread("grey.png"))[0], 20);
}

TEST_F(Program, AFlowThatDoesNotFitNamesItsSizeAndARemedy)
{
    if (isSanitized)
        GTEST_SKIP() << "A sanitizer cannot run within a limit on its address space.";
    cv::imwrite("huge.png", cv::Mat::zeros(8192, 8192, CV_8U));
    Arguments arguments =
        command("process huge.png --backend cpu --views flow --set flow.resolution=100 --stats -");
    arguments.insert(arguments.begin(), {"prlimit", "--data=3000000000"});
    const Outcome outcome = Child(arguments).wait();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err,
                testing::ContainsRegex("8192x8192 picture needs [0-9]+ MiB.* Lower flow.resolution"));
}

TEST_F(Program, EveryWorkloadIsCheckedAndTimed)
{
    ffmpeg("-f lavfi -i testsrc2=s=80x60:r=25:d=1 clip.mp4");
    const json bench = json::parse(succeed("bench --json --size 48x32 --footage clip.mp4"));
    std::string rows;
    for (const json& row : bench["results"]) {
        EXPECT_GT(row["median_us"], 0);
        if (row["engine"] == "cpu" || row["engine"] == "opencv")
            rows += row["workload"].get<std::string>() + " ";
    }
    EXPECT_EQ(rows, "edges edges edges-yuyv edges-yuyv edges-nv12 edges-nv12 mog mog mog2 mog2 gmg gmg fgd "
                    "flow flow flow-fast flow-accurate detect detect match match jpeg ");
}

TEST_F(Program, ProcessKeepsUnevenTimesAndCopiesTheSound)
{
    ffmpeg("-f lavfi -i testsrc2=s=96x64:d=1 -f lavfi -i sine=d=1.5 -vf setpts=PTS+gte(N\\,9)*0.4/TB -vsync "
           "vfr in.mp4");
    const std::string sound = ffmpeg("-i in.mp4 -map 0:a -c copy -f data -");
    for (const std::string name : {"out.mp4", "out.mkv"}) {
        succeed("process in.mp4 -o " + name);
        EXPECT_THAT(Footage(name).times(),
                    testing::Pointwise(testing::DoubleNear(0.001), Footage("in.mp4").times()))
            << name;
        const std::string copied = ffmpeg("-i " + name + " -map 0:a -c copy -f data -");
        EXPECT_NE(copied.find(sound.substr(1000)), std::string::npos) << name;
    }
    ffmpeg("-i in.mp4 -c copy broadcast.ts");
    succeed("process broadcast.ts -o rewrapped.mp4");
    EXPECT_THAT(ffmpeg("-i rewrapped.mp4 -map 0:a -f s16le -").size(), testing::Gt(2 * 44100 * 1.4));

    ffmpeg("-i in.mp4 -c:v copy -c:a pcm_mulaw old.mkv");
    const Outcome outcome = run("process old.mkv -o silent.mp4");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr("cannot hold pcm_mulaw audio"));
}

TEST_F(Program, ProcessShowsProgressOnATerminalOnly)
{
    const std::string text = "process scene:demo --frames 60 --backend cpu --overwrite -o o.mp4";
    EXPECT_EQ(run(text).err, "");
    setenv("PROGRAM", path().c_str(), 1);
    EXPECT_THAT(Child({"script", "-qec", "\"$PROGRAM\" " + text, "/dev/null"}).wait().out,
                testing::ContainsRegex("%, frame .* remaining"));
}

TEST_F(Program, TheWindowRunsForItsFramesAndLeavesAScreenshotAndARecording)
{
    const json stats = json::parse(
        succeed("scene:demo --mode 160x90 --frames 20 --stats - --screenshot w.png --record r.mp4"));
    EXPECT_EQ(stats["frames"]["captured"], 20);
    EXPECT_EQ(stats["frames"]["shown"].get<int>() + stats["dropped"]["pipeline"].get<int>() +
                  stats["dropped"]["display"].get<int>(),
              20);
    EXPECT_GT(stats["ms"]["latency"]["p50"], stats["ms"]["paint"]["p50"]);
    EXPECT_GT(cv::imread("w.png").cols, 1000);
    EXPECT_GE(Footage("r.mp4").times().size(), stats["frames"]["recorded"].get<std::size_t>());
}

TEST_F(Program, TheListsAreJson)
{
    const json params = json::parse(succeed("params --json"));
    EXPECT_THAT(params["params"].dump(),
                HasSubstr(R"("key":"blur.sigma","label":"Sigma","max":10.0,"min":0.1)"));
    EXPECT_EQ(params["views"][3]["name"], "sobel");
    EXPECT_THAT(succeed("params"), HasSubstr("sobel.gain"));
    EXPECT_EQ(json::parse(succeed("devices --json"))["cameras"], json::array());

    std::set<std::string> examined;
    const json doctor = json::parse(succeed("doctor --json"));
    for (const json& check : doctor["checks"]) {
        examined.insert(check["name"]);
        EXPECT_TRUE(check["ok"] == true || check["remedy"].get<std::string>().size() > 10) << check;
    }
    EXPECT_THAT(examined,
                testing::IsSupersetOf({"build", "card", "self-test", "camera", "encoder", "display"}));

    const json bench =
        json::parse(succeed("bench --json --workload edges --size 64x48 --threads 1"))["results"].back();
    EXPECT_EQ(bench["engine"], "opencv");
    EXPECT_EQ(bench["size"], "64x48");
    EXPECT_GE(bench["p99_us"], bench["median_us"]);
}

} // namespace
} // namespace kernelcam::test
