#include "show/show_file.h"
#include "support/rig.h"

#include <opencv2/imgcodecs.hpp>

#include <set>

namespace kernelcam::test {

namespace {

class Shows : public Sandbox {
protected:
    Slides parse(const std::string& text) const { return parseShow(text, "'talk.toml'", folder()); }
    static std::string written(const Slides& slides) { return formatShow(slides); }
};

TEST_F(Shows, AreTheSameHoweverTheyAreTypedAndWhenTheyAreWrittenAgain)
{
    writeText("street.mp4", "x");
    const Slides clean = parse("[[slide]]\nsource = \"street.mp4\"\npreset = \"outlines\"\nviews = "
                               "[\"source\", \"grey\"]\nzoom = 2.5\nframe = 7\n"
                               "centre = [0.5, 0.25]\nseconds = 30\n[[slide]]\nprobe = [3, 4]\nengine = "
                               "\"copy\"\ncaption = \"<b> | \\\"ü\\\"\"\n"
                               "[slide.pinned]\nred.filter = \"range\"\n");
    EXPECT_EQ(clean[0].source, folder() / "street.mp4");
    EXPECT_EQ(clean[1].after(clean[0]).zoom, 2.5);
    EXPECT_EQ(written(parse("\xEF\xBB\xBF[[Slide]]\r\nSource = 'street.mp4'\r\nPRESET = 'Outlines'\r\nviews "
                            "= 'Source, gray'\r\nzoom = '2,5'\r\nframe = '7'\r\n"
                            "center = ['0.5', 0.25]\r\nseconds = 30.0\r\n[[slide]]\r\nprobe = [3, "
                            "'4']\r\nengine = 'Copy'\r\ncaption = '<b> | \"ü\"'\r\n"
                            "pinned = { red.filter = 'range' }")),
              written(clean));
    for (const Slides& slides : {clean, loadShow("tour"), loadShow("booth")})
        EXPECT_EQ(written(parse(written(slides))), written(slides));
}

TEST_F(Shows, AMistakeIsNamedWithItsLine)
{
    for (const auto& [line, words] : {std::pair{"zom = 2", "no key 'zom'"},
                                      {"zoom = 0", "zoom cannot be"},
                                      {"source = 'gone.mp4'", "no file 'gone.mp4'"},
                                      {"source = 'gst:videotestsrc'", "cannot open a stream"},
                                      {"views = ['sobol']", "sobol"},
                                      {"preset = 'nope'", "nope"},
                                      {"probe = [1]", "two numbers"},
                                      {"chain = { blur.sigma = 99 }", "blur.sigma cannot be"},
                                      {"caption = one", "not valid TOML"}}) {
        const std::string text = std::string("[[slide]]\n[[slide]]\n") + line;
        EXPECT_THAT([&] { parse(text); }, ThrowsMessage<UsageError>(testing::AllOf(
                                              testing::StartsWith("'talk.toml', line 3"), HasSubstr(words))));
    }
    EXPECT_THAT([&] { parse("[slide]"); }, ThrowsMessage<UsageError>(HasSubstr("[[slide]]")));
    EXPECT_THAT([&] { parse("version = 3\n[[slide]]"); },
                ThrowsMessage<UsageError>(HasSubstr("Update Kernelcam")));
}

TEST_F(Shows, OneThatIsSavedCanBeMovedWithItsFiles)
{
    Slides slides;
    for (const char* name : {"a/clip.mp4", "b/clip.mp4", "talk/beside.png"}) {
        std::filesystem::create_directory(Path(name).parent_path());
        writeText(name, std::string(slides.size() + 1, 'x'));
        slides.push_back({.source = folder() / name});
    }
    saveShowWithFiles(slides, "talk/show.toml");
    saveShowWithFiles(slides, "talk/show.toml");
    std::filesystem::rename("talk", "moved");
    std::filesystem::remove_all("a");
    const Slides loaded = loadShow("moved/show.toml");
    for (std::size_t i = 0; i < slides.size(); ++i)
        EXPECT_EQ(textOf(loaded.at(i).source.value_or("")).size(), i + 1);
    EXPECT_EQ(entriesIn("moved/show files"), 2);
}

TEST_F(Shows, OfAFolderOnlyThePicturesThatTheSlidesUseAreCopied)
{
    std::filesystem::create_directory("Downloads");
    for (const char* name : {"tax.pdf", ".env", ".hidden.png", "mine.cu"})
        writeText(Path("Downloads") / name, "secret");
    for (const char* name : {"a1.png", "a2.png", "b.png"})
        cv::imwrite(Path("Downloads") / name, cv::Mat(8, 8, CV_8UC1, cv::Scalar(name[1])));

    const auto saved = [&](const std::string& talk, const std::string& text) {
        std::filesystem::create_directory(talk);
        for (int round = 0; round < 2; ++round)
            saveShowWithFiles(parseShow(text, "the show", folder()), talk + "/show.toml");
        EXPECT_THAT(textOf(talk + "/show.toml"), Not(HasSubstr(folder().filename().string())));
        std::set<std::string> files;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(talk + "/show files")) {
            if (entry.is_regular_file())
                files.insert(entry.path().lexically_relative(talk + "/show files"));
        }
        return files;
    };
    using testing::ElementsAre;
    const std::string start = "[[slide]]\nsource = 'Downloads'\n";
    EXPECT_THAT(saved("frozen", start +
                                    "time = 0.1\nchain = {k.filter = 'code', k.file = 'Downloads/mine.cu'}\n"
                                    "[[slide]]\nframe = 2\n[[slide]]\ncaption = 'The same'"),
                ElementsAre("a2.png", "b.png"));
    const Slides frozen = loadShow("frozen/show.toml");
    EXPECT_THAT(frozen.at(0).source.value_or(""), testing::EndsWith("/a2.png"));
    EXPECT_THAT(frozen.at(2).source.value_or(""), testing::EndsWith("/b.png"));

    // A slide that plays, or whose view learns from earlier frames, uses the whole series.
    const auto everyPicture = ElementsAre("Downloads/a1.png", "Downloads/a2.png", "Downloads/b.png");
    EXPECT_THAT(saved("playing", start), everyPicture);
    EXPECT_THAT(saved("flowing", start + "frame = 1\nviews = ['flow']"), everyPicture);
    EXPECT_THAT(saved("numbered", "[[slide]]\nsource = 'Downloads/a%d.png'"),
                ElementsAre("Downloads/a1.png", "Downloads/a2.png"));
}

} // namespace

} // namespace kernelcam::test
