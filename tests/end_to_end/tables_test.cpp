#include "base/text.h"
#include "end_to_end/program.h"
#include "support/pixels.h"
#include "support/test_data.h"

#include <csignal>
#include <fmt/format.h>
#include <opencv2/imgcodecs.hpp>

namespace kernelcam::test {
namespace {

class Tables : public Program {
protected:
    // Makes four seconds at 10 fps, with sound. A white square moves right at 100 pixels a second, and is
    // there only for frames 10 to 14 and 30 to 31.
    static void filmEvents(const std::string& name)
    {
        fs::create_directories("frames");
        for (int frame = 0; frame < 40; ++frame) {
            cv::Mat picture = cv::Mat::zeros(48, 448, CV_8U);
            if ((frame >= 10 && frame < 15) || frame == 30 || frame == 31)
                picture(cv::Rect(10 * frame, 20, 8, 8)) = 255;
            cv::imwrite(fmt::format("frames/{:02}.png", frame), picture);
        }
        ffmpeg("-framerate 10 -i frames/%02d.png -f lavfi -i sine=duration=4 -c:v ffv1 -c:a pcm_s16le " +
               name);
    }

    static void drawSquares(const Path& name, int count)
    {
        cv::Mat picture = cv::Mat::zeros(20, 100, CV_8U);
        for (int i = 0; i < count; ++i)
            picture(cv::Rect(10 * i, 4, 4, 2)) = 255;
        cv::imwrite(name, picture);
    }

    static std::vector<std::string> linesOf(const std::string& text)
    {
        const std::vector<std::string_view> lines = split(text, '\n');
        EXPECT_EQ(lines.back(), "") << "The last line is not whole.";
        return {lines.begin(), lines.end() - 1};
    }

    const std::string header_ = "source,frame,time,id,x,y,left,top,width,height,area,speed,vx,vy,length,"
                                "breadth,angle,perimeter,circularity,corners,hidden,unit";
};

TEST_F(Tables, HaveARowForEachBlobAndCountFramesFromTheFilesFirst)
{
    filmEvents("in.mkv");
    succeed("process in.mkv --add b=blobs --start 1.3 --duration 1.75 --table out.csv");
    EXPECT_THAT(linesOf(textOf("out.csv")),
                testing::ElementsAre(header_,
                                     testing::StartsWith("in.mkv,13,1.3,1,133.5,23.5,130,20,8,8,64,0,"),
                                     testing::StartsWith("in.mkv,14,1.4,1,143.5,23.5,140,20,8,8,64,100,"),
                                     testing::StartsWith("in.mkv,30,3,2,303.5,23.5,300,20,8,8,64,0,")));

    const std::vector<std::string> rows =
        linesOf(succeed("process in.mkv --add b=blobs --add m=measure:source --table -"));
    ASSERT_EQ(rows.size(), 40);
    EXPECT_EQ(json::parse(rows[10]), (json{{"source", "in.mkv"},
                                           {"frame", 10},
                                           {"time", 1},
                                           {"area", 21504},
                                           {"mean", 0.7589},
                                           {"min", 0},
                                           {"max", 255}}));

    succeed("process in.mkv --add b=blobs --add m=measure:source --frames 3 --table {step}.csv");
    EXPECT_EQ(textOf("b.csv"), header_ + "\n");
    EXPECT_EQ(linesOf(textOf("m.csv")).size(), 4);
}

TEST_F(Tables, WrongRequestsAreRefusedBeforeAnyWork)
{
    drawSquares("a.png", 1);
    drawSquares("b.png", 1);
    fs::create_directory("other");
    drawSquares("other/a.png", 1);
    for (const auto& [flags, cause] : std::vector<std::pair<std::string, std::string>>{
             {"--table t.csv", "the chain has none"},
             {"--add b=blobs --table t.xlsx", ".csv or .jsonl"},
             {"--add b=blobs --table - --stats -", "standard output"},
             {"--add b=blur --when b -o t.mkv", "makes no table"},
             {"--add b=blobs --views b.table -o t.png", "--table"},
             {"b.png -o t.png", "Put {name}"},
             {"other/a.png -o t/{name}.png", "would both write"},
             {"b.png --overwrite -o {name}.png", "is the input"}}) {
        const Outcome outcome = run("process a.png " + flags);
        EXPECT_EQ(outcome.status, 2) << flags;
        EXPECT_THAT(outcome.err, HasSubstr(cause));
    }
    EXPECT_FALSE(fs::exists("t.csv") || fs::exists("t.png") || fs::exists("t/a.png"));
}

TEST_F(Tables, FileNamesStayTextAndNumbersIgnoreTheLocale)
{
    fs::create_directory("in");
    drawSquares("in/=1+1.png", 1);
    drawSquares("in/a,\"b\"{view}%d.png", 1);
    Arguments arguments = command("process in --add b=blobs --table out.csv -o out/{name}.png");
    arguments.insert(arguments.begin(), {"env", "LC_ALL=de_DE.UTF-8"});
    ASSERT_EQ(Child(arguments).wait().status, 0);
    EXPECT_THAT(linesOf(textOf("out.csv")),
                testing::ElementsAre(header_, testing::StartsWith("'=1+1.png,0,0,1,1.5,4.5,"),
                                     testing::StartsWith(R"("a,""b""{view}%d.png",1,0.1,)")));
    EXPECT_TRUE(fs::exists("out/=1+1.png") && fs::exists("out/a,\"b\"{view}%d.png"));
}

TEST_F(Tables, EveryNameThatStartsLikeAFormulaStaysText)
{
    fs::create_directory("in");
    const std::vector<std::string> names{"+1.png", "-1.png", "=1.png", "@1.png", " =1.png"};
    for (const std::string& name : names)
        drawSquares("in/" + name, 1);
    ASSERT_EQ(run("process in --add b=blobs --table out.csv").status, 0);
    for (const std::string& name : names)
        EXPECT_THAT(textOf("out.csv"), HasSubstr("\n'" + name + ","));
}

TEST_F(Tables, InABatchABadFileIsNamedAndTheRestGoOn)
{
    fs::create_directory("in");
    drawSquares("in/one.png", 1);
    writeText("in/torn.png", "\x89PNG and nothing more");
    drawSquares("in/two.png", 2);
    for (const std::string sources : {"in/one.png in/gone.png in/torn.png in/two.png", "in"}) {
        const Outcome outcome =
            run("process " + sources +
                " --add b=blobs --views b.mask --table all.csv -o out/{name}.png --overwrite");
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.err, HasSubstr("torn.png"));
        EXPECT_EQ(outcome.err.find("gone.png") != std::string::npos, sources != "in");
        EXPECT_THAT(
            linesOf(textOf("all.csv")),
            testing::ElementsAre(header_, HasSubstr("one.png"), HasSubstr("two.png"), HasSubstr("two.png")));
        EXPECT_TRUE(sameImage(cv::imread("out/two.png"), cv::imread("in/two.png")));
        EXPECT_EQ(entriesIn("out"), 2);
        fs::remove_all("out");
        fs::remove("all.csv");
    }
    succeed("process in/one.png in/two.png --add b=blobs --table {name}.jsonl");
    EXPECT_EQ(linesOf(textOf("two.jsonl")).size(), 2);
}

TEST_F(Tables, ATunedPresetCountsAFolderFromTheShellAndFromPython)
{
    SKIP_WITHOUT_PHOTOGRAPHS();
    fs::create_directory("in");
    const cv::Mat sweets = cv::imread(photographs / "smarties.png");
    cv::imwrite("in/all.png", sweets);
    cv::imwrite("in/left.png", sweets.colRange(0, 170));
    succeed("process in/all.png --preset colour-tracking --set colour.hue=176..4 --set found.area=800.. -o "
            "tuned.png");
    succeed("process in --preset tuned.png --table sweets.csv");
    EXPECT_EQ(linesOf(textOf("sweets.csv")).size(), 1 + 4 + 2);

    if (isSanitized)
        GTEST_SKIP() << "Python cannot load a library that has a sanitizer in it.";
    const Outcome outcome =
        Child({"env", "PYTHONPATH=" + (buildFolder() / "python").string(), python(),
               Path(KERNELCAM_SOURCE_DIR) / "examples/python/count.py", "tuned.png", "in"})
            .wait();
    EXPECT_THAT(linesOf(outcome.out), testing::ElementsAre(testing::StartsWith("all.png found 4 "),
                                                           testing::StartsWith("left.png found 2 ")))
        << outcome.err;
}

TEST_F(Tables, OneThatIsKilledKeepsWholeRows)
{
    Child child(command("process scene:demo --mode 160x90 --backend cpu --add m=measure --table log.csv"));
    ASSERT_TRUE(grows("log.csv"));
    child.signal(SIGKILL);
    child.wait();
    const std::vector<std::string> lines = linesOf(textOf("log.csv"));
    for (std::size_t row = 1; row < lines.size(); ++row) {
        EXPECT_THAT(lines[row], testing::StartsWith(fmt::format("scene:demo,{},", row - 1)));
        EXPECT_EQ(std::ranges::count(lines[row], ','), 6);
    }
}

TEST_F(Tables, WhenKeepsOnlyTheEventsWithTheirMarginsAndTheirSound)
{
    filmEvents("in.mkv");
    const std::vector<cv::Mat> all = Footage("in.mkv").frames();
    succeed("process in.mkv --add b=blobs --views source --when b --pad 0.2 --lossless -o clip%03d.mkv");
    for (const auto& [name, first, count] : {std::tuple{"clip000.mkv", 8, 9}, {"clip001.mkv", 28, 6}}) {
        const std::vector<cv::Mat> frames = Footage(name).frames();
        ASSERT_EQ(frames.size(), count);
        for (int i = 0; i < count; ++i)
            EXPECT_TRUE(sameImage(frames[i], all[first + i])) << name << ", " << i;
        EXPECT_NEAR(Footage(name).duration(), count / 10.0, 0.05);
    }
    EXPECT_FALSE(fs::exists("clip002.mkv"));

    succeed("process in.mkv --add b=blobs --views source --when b -o joined.mkv");
    EXPECT_EQ(Footage("joined.mkv").frames().size(), 7);
    EXPECT_NEAR(static_cast<double>(ffmpeg("-i joined.mkv -f s16le -").size()) / 2 / 44100, 0.7, 0.06);

    EXPECT_THAT(run("process in.mkv --add b=blobs --set b.area=99.. --when b -o none.mkv").err,
                HasSubstr("found nothing"));
    EXPECT_FALSE(fs::exists("none.mkv"));
}

TEST_F(Tables, APipeGoesInAndYuv4mpegComesOut)
{
    filmEvents("in.mkv");
    const Outcome outcome =
        Child({"sh", "-c", R"(cat in.mkv | "$0" process - --views grey -o - >out.y4m)", path()}).wait();
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const std::vector<cv::Mat> frames = Footage("out.y4m").frames(1);
    ASSERT_EQ(frames.size(), 40);
    EXPECT_TRUE(sameImage(frames[12], cv::imread("frames/12.png", cv::IMREAD_GRAYSCALE)));
    EXPECT_EQ(Footage("out.y4m").field("stream=r_frame_rate"), "10/1");
}

TEST_F(Tables, ATakeGivesTheTableOfItsOwnChain)
{
    filmEvents("in.mkv");
    succeed("process in.mkv --add b=blobs --take take.mkv --table first.jsonl");
    const std::vector<std::string> rows = linesOf(succeed("process take.mkv --table -"));
    ASSERT_EQ(rows.size(), linesOf(textOf("first.jsonl")).size());
    EXPECT_EQ(json::parse(rows[1])["speed"], 100);
}

} // namespace
} // namespace kernelcam::test
