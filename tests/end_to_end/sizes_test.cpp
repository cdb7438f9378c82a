#include "program.h"
#include "support/pixels.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

// These write views of different sizes to files.
namespace kernelcam::test {
namespace {

class WritingSizes : public Program {
protected:
    WritingSizes()
    {
        cv::RNG(6).fill(logo_, cv::RNG::UNIFORM, 0, 256);
        cv::imwrite("mark.png", logo_);
    }

    cv::Mat logo() const { return logo_; }

    const std::string chain_ =
        "scene:demo --mode 128x72 --frames 3 --add half=resize --add logo=picture --set logo.file=mark.png ";

private:
    cv::Mat logo_ = cv::Mat(100, 40, CV_8UC3);
};

TEST_F(WritingSizes, EachViewKeepsItsOwnPixelsAloneAndSideBySide)
{
    process(chain_ + "-o {view}.png");
    cv::Mat half;
    cv::resize(cv::imread("source.png"), half, {64, 36}, 0, 0, cv::INTER_AREA);
    EXPECT_TRUE(sameImage(cv::imread("half.png"), half));
    EXPECT_TRUE(sameImage(cv::imread("logo.png"), logo()));

    process(chain_ + "--views half,logo -o both.png");
    cv::Mat expected = cv::Mat::zeros(100, 128, CV_8UC3);
    half.copyTo(expected({0, 32, 64, 36}));
    logo().copyTo(expected({76, 0, 40, 100}));
    EXPECT_TRUE(sameImage(cv::imread("both.png"), expected));
}

TEST_F(WritingSizes, AVideoHasItsViewsSizeAndLosesNothing)
{
    const Report report = process(chain_ + "-o {view}.mp4");
    EXPECT_EQ(report.stats["losses"]["rescaled"], 0);
    EXPECT_EQ(Footage("half.mp4").frames().back().size(), cv::Size(64, 36));
    EXPECT_EQ(Footage("logo.mp4").frames().back().size(), cv::Size(40, 100));
    process(chain_ + "--views logo --lossless -o exact.mkv");
    EXPECT_TRUE(sameImage(Footage("exact.mkv").frames().back(), logo()));
}

TEST_F(WritingSizes, ATakeReplaysAPictureWithoutItsFile)
{
    process(chain_ + "--add both=combine:half --set both.with=logo --views both -o live.png --take take.mkv");
    fs::remove("mark.png");
    process("take.mkv -o replayed.png");
    EXPECT_TRUE(sameImage(cv::imread("replayed.png"), cv::imread("live.png")));
    EXPECT_EQ(cv::imread("live.png").size(), cv::Size(64, 36));
    const Outcome outcome = run("process " + chain_ + "-o none.png");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("mark.png"));
}

} // namespace
} // namespace kernelcam::test
