#include "program.h"
#include "settings/preset_file.h"
#include "support/chains.h"
#include "support/kernels.h"
#include "support/pixels.h"

#include <opencv2/imgcodecs.hpp>

// A run must destroy no file, and what it writes must give away nothing that the user did not mean to share.
namespace kernelcam::test {
namespace {

class DoingNoHarm : public Program {
protected:
    DoingNoHarm()
    {
        fs::create_directory("private");
        writeText("private/used.cu", greyKernel("out[i] = 255 - in[i]; // shown"));
        writeText("private/spare.cu",
                  greyKernel("out[i] = in[i]; // unpublished", "// slider: by 0 9 1", ", int by"));
        succeed("process scene:match --mode 320x240 --frames 1 --views source --backend cpu -o in.png");
        cv::imwrite("private/cover.png", cv::imread("in.png")(cv::Rect(80, 60, 160, 120)));
        cv::imwrite("private/passport.png", cv::Mat(40, 40, CV_8UC3, cv::Scalar(1, 2, 3)));
    }

    static void expectRefusal(const std::string& line, const Path& file, const std::string& cause)
    {
        const std::string before = textOf(file);
        const Outcome outcome = run(line);
        EXPECT_EQ(outcome.status, 2) << line;
        EXPECT_THAT(outcome.err, HasSubstr(cause)) << line;
        EXPECT_EQ(textOf(file), before) << line;
    }

    // Returns the preset in a snapshot, as another program would read it.
    static std::string presetInSnapshot(const std::string& file)
    {
        const char* script = "import sys, zlib; d = open(sys.argv[1], 'rb').read(); k = b'KernelcamPreset'; "
                             "print(zlib.decompressobj().decompress(d[d.index(k) + len(k) + 2:]).decode())";
        return Child({python(), "-c", script, file}).wait().out;
    }

    const std::string everyStep_ =
        " --code private/used.cu --add book=match:source --code private/spare.cu --add id=match "
        "--set book.reference=private/cover.png --set id.reference=private/passport.png ";
};

TEST_F(DoingNoHarm, AReportReplacesOnlyAnEarlierReport)
{
    const std::string window = "in.png --backend cpu --frames 1 ";
    writeText("notes.json", R"({"backend": "mine"})");
    fs::create_symlink("notes.json", "link.json");
    cv::imwrite("holiday.jpg", cv::imread("in.png"));
    expectRefusal("process --stats holiday.jpg in.png", "holiday.jpg", "--stats did not write it");
    expectRefusal("process in.png --stats link.json", "notes.json", "--stats did not write it");
    expectRefusal("process in.png --stats missing/../notes.json", "notes.json", "--stats did not write it");
    expectRefusal(window + "--screenshot holiday.jpg", "holiday.jpg", "--screenshot did not write it");
    expectRefusal("scene:demo --frames 1 --screenshot in.png", "in.png", "--screenshot did not write it");

    writeText("empty.json", "");
    for (int round = 0; round < 2; ++round) {
        succeed(window + "--stats empty.json --screenshot window.png");
        succeed(window + "--stats /dev/null --screenshot window.jpg");
    }
    succeed(window + "--stats notes.json --screenshot holiday.jpg --overwrite");
    EXPECT_EQ(json::parse(textOf("notes.json"))["backend"], "cpu");
    EXPECT_GT(cv::imread("holiday.jpg").cols, 320);
}

TEST_F(DoingNoHarm, NoOutputReplacesAFileThatTheRunReads)
{
    const Path preset = saveUserPreset("mine", chainOf({"+book=match", "book.reference=private/cover.png"}),
                                       {}, IfExists::Refuse);
    writeText("talk.toml",
              "[[slide]]\nsource = 'scene:demo'\n[[slide]]\nsource = 'private'\npreset = 'mine'\n");
    const std::vector<std::pair<std::string, Path>> cases{
        {"process in.png" + everyStep_ + "--stats", "private/used.cu"},
        {"process in.png" + everyStep_ + "-o", "private/cover.png"},
        {"in.png" + everyStep_ + "--screenshot", "private/passport.png"},
        {"process in.png --preset MINE --stats", preset},
        {"process in.png --preset mine -o", "private/cover.png"},
        {"process scene:demo --preset in.png -o", "in.png"},
        {"--show talk.toml --screenshot", "private/passport.png"},
        {"--show talk.toml --stats", preset},
        {"--show talk.toml --stats", "talk.toml"},
    };
    for (const auto& [line, file] : cases)
        expectRefusal(line + " " + file.string() + " --frames 1 --overwrite", file, "is the input");
    EXPECT_THAT(
        Child({path(), "process", "gst:filesrc location=\"in.png\" ! pngdec", "-o", "in.png", "--overwrite"})
            .wait()
            .err,
        HasSubstr("is the input"));
}

TEST_F(DoingNoHarm, ASnapshotAndATakeHoldNoPathAndOnlyWhatWasUsed)
{
    process("in.png" + everyStep_ + "--views used,book -o shared.png");
    process("in.png" + everyStep_ + "--set id.bypass=true --views used,book --take shared.mkv");
    const std::string take = textOf("shared.mkv");
    for (const std::string& held : {presetInSnapshot("shared.png"), take}) {
        EXPECT_NE(held.find("// shown"), std::string::npos);
        for (const std::string& secret :
             {folder().filename().string(), {"private"}, {"unpublished"}, {"passport"}})
            EXPECT_EQ(held.find(secret), std::string::npos) << secret;
    }
    EXPECT_EQ(take.find("\x89PNG\r\n"), take.rfind("\x89PNG\r\n"));

    // The take needs nothing else, and the snapshot finds its reference beside it.
    fs::rename("private/cover.png", "cover.png");
    fs::remove_all("private");
    process("in.png --preset shared.png --allow-code -o again.png");
    EXPECT_TRUE(sameImage(cv::imread("again.png"), cv::imread("shared.png")));
    fs::remove("cover.png");
    process("shared.mkv --allow-code -o replayed.png");
    EXPECT_TRUE(sameImage(cv::imread("replayed.png"), cv::imread("shared.png")));
    EXPECT_THAT(run("process shared.mkv --allow-code --views spare -o spare.png").err,
                HasSubstr("was not saved"));
    writeText("mine.cu", greyKernel("out[i] = 9;"));
    process("shared.mkv --allow-code --set spare.file=mine.cu --views spare -o nine.png");
    EXPECT_EQ(cv::mean(cv::imread("nine.png"))[0], 9);
}

TEST_F(DoingNoHarm, APresetHoldsAllItsCodeAndNoWholePath)
{
    const Path outside = folder() / "private/cover.png";
    fs::create_directories("alice/kernels");
    setenv("HOME", (folder() / "alice").c_str(), 1);
    fs::rename("private/spare.cu", "alice/kernels/spare.cu");
    const Chain chain = chainOf(
        {"+k=code", "k.file=alice/kernels/spare.cu", "+book=match", "book.reference=" + outside.string()});
    const std::string text = textOf(saveUserPreset("mine", chain, {"source"}, IfExists::Refuse));
    EXPECT_THAT(text,
                testing::AllOf(HasSubstr("unpublished"), HasSubstr(R"("~/kernels/spare.cu")"),
                               HasSubstr(R"("../../../../private/cover.png")"), Not(HasSubstr("alice"))));
    EXPECT_EQ(namedPreset("mine").chain, chain);
}

} // namespace
} // namespace kernelcam::test
