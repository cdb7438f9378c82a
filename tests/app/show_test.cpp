#include "show/show_file.h"
#include "support/rig.h"

namespace kernelcam::test {

namespace {

class Shows : public Sandbox {
protected:
    Slides parse(const std::string& text) const { return parseShow(text, "'talk.toml'", folder()); }
    static std::string written(const Slides& slides)
    {
        return formatShow(slides, [](const Path& path) { return path.string(); });
    }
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
    EXPECT_THAT([&] { parse("version = 2\n[[slide]]"); },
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

} // namespace

} // namespace kernelcam::test
