#include "program.h"

#include <gmock/gmock.h>
#include <opencv2/imgcodecs.hpp>

namespace kernelcam::test {
namespace {

using testing::HasSubstr;

class MatchingFiles : public Program {
protected:
    // The table's lines, without the source's name.
    static std::string rowsOf(const std::string& line)
    {
        succeed(line + " --overwrite --table rows.csv");
        const std::string table = textOf("rows.csv");
        std::string rest;
        for (std::size_t at = table.find(','); at != std::string::npos;
             at = table.find(',', table.find('\n', at)))
            rest += table.substr(at, table.find('\n', at) - at + 1);
        return rest;
    }

    const std::string scene = "process scene:match --mode 480x360@25 --backend cpu ";
};

TEST_F(MatchingFiles, ATakeKeepsItsReferenceOnceAndReplaysFromAnywhereWithoutTheFile)
{
    succeed(scene + "--frames 1 --views source -o frame.png");
    cv::imwrite("cover.png", cv::imread("frame.png")(cv::Rect(130, 100, 220, 160)));
    const std::string live =
        rowsOf(scene + "--frames 12 --add book=match --set book.reference=cover.png --take take.mkv");
    ASSERT_EQ(std::ranges::count(live, '\n'), 13);
    fs::remove("cover.png");

    const std::string take = textOf("take.mkv");
    EXPECT_EQ(take.find("\x89PNG\r\n"), take.rfind("\x89PNG\r\n"));
    EXPECT_EQ(rowsOf("process take.mkv --backend cpu"), live);
    const std::string late = rowsOf("process take.mkv --backend cpu --start 0.32");
    EXPECT_EQ(std::ranges::count(late, '\n'), 5);
    EXPECT_THAT(live, testing::EndsWith(late.substr(late.find('\n'))));
}

TEST_F(MatchingFiles, APresetsReferenceIsBesideItAndOneThatCannotBeReadIsNamed)
{
    fs::create_directory("shelf");
    writeText("shelf/book.toml", "[book]\nfilter = 'match'\nreference = 'cover.jpg'\n");
    const std::string line = scene + "--frames 1 --preset shelf/book.toml";
    for (int attempt = 0; attempt < 2; ++attempt) {
        const Outcome outcome = run(line + " --overwrite --table rows.csv");
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.err, HasSubstr("cover.jpg"));
        writeText("shelf/cover.jpg", "no picture");
    }
    succeed(scene + "--frames 1 --views source --overwrite -o shelf/cover.jpg");
    EXPECT_EQ(std::ranges::count(rowsOf(line), '\n'), 2);
}

} // namespace
} // namespace kernelcam::test
