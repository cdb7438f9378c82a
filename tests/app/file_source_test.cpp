#include "support/programs.h"
#include "support/rig.h"
#include "support/test_data.h"

#include <fmt/format.h>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

namespace kernelcam::test {
namespace {

constexpr std::string_view pattern = "-f lavfi -i testsrc2=s=96x64:r=25:d=2";

class Files : public Sandbox {
protected:
    static std::vector<SharedResult> play(const Path& name) { return Rig(Rig::Batch).play(name); }

    static SourceStatus statusAfter(const std::string& name)
    {
        Rig rig(Rig::Batch);
        rig.play(name);
        return rig.status();
    }

    static cv::Mat firstFrame(const Path& name) { return viewOf(Rig(Rig::Batch, 1).play(name).at(0)); }
};

TEST_F(Files, ColoursAreRightForEveryMatrixRangeAndDepth)
{
    for (const auto& [matrix, tag] :
         {std::pair{"bt601", "smpte170m"}, {"bt709", "bt709"}, {"bt2020", "bt2020nc"}}) {
        for (const auto& [range, format] :
             {std::pair{"tv", "yuv420p"}, {"pc", "yuv420p"}, {"tv", "yuv422p10le"}, {"pc", "yuv444p"}}) {
            ffmpeg(fmt::format("-f lavfi -i color=0x20C040:s=64x48:d=0.04,format=rgb24 -vf "
                               "scale=out_color_matrix={}:out_range={} "
                               "-pix_fmt {} -colorspace {} -color_range {} -c:v ffv1 c.mkv",
                               matrix, range, format, tag, range));
            EXPECT_TRUE(sameImage(firstFrame("c.mkv"), cv::Mat(48, 64, CV_8UC3, cv::Scalar(64, 192, 32)), 3))
                << matrix << " " << range << " " << format;
        }
    }
}

TEST_F(Files, HdrIsBroughtToOrdinaryColour)
{
    // Each value is that curve's signal for 26 nits, the grey that ordinary video shows near level 108.
    for (const auto& [curve, signal] : {std::pair{"smpte2084", "0x616161"}, {"arib-std-b67", "0x616161"}}) {
        ffmpeg(fmt::format("-f lavfi -i "
                           "color={0}:s=64x48:d=0.04,format=yuv420p10le,setparams=color_trc={1}:color_"
                           "primaries=bt2020:colorspace=bt2020nc "
                           "-color_trc {1} -color_primaries bt2020 -colorspace bt2020nc -c:v ffv1 hdr.mkv",
                           signal, curve));
        EXPECT_TRUE(sameImage(firstFrame("hdr.mkv"), cv::Mat(48, 64, CV_8UC3, cv::Scalar::all(108)), 3))
            << curve;
    }
}

TEST_F(Files, RotationTagsAndNonSquarePixelsAreHonoured)
{
    ffmpeg(fmt::format("{} -frames:v 1 -pix_fmt yuv420p flat.mp4", pattern));
    for (const int degrees : {90, 180, 270}) {
        ffmpeg(fmt::format("-i flat.mp4 -c copy -metadata:s:v rotate={} turned.mp4", degrees));
        ffmpeg("-i turned.mp4 upright.y4m");
        EXPECT_TRUE(sameImage(firstFrame("turned.mp4"), firstFrame("upright.y4m"))) << degrees;
    }
    ffmpeg("-i flat.mp4 -vf setsar=4/3 wide.mp4");
    EXPECT_EQ(firstFrame("wide.mp4").size(), cv::Size(128, 64));
}

TEST_F(Files, TheSizeMayChangeAndTimeJumpBackInMidStream)
{
    ffmpeg(fmt::format("{} -frames:v 10 -c:v libx264 a.ts", pattern));
    ffmpeg(fmt::format("{} -frames:v 10 -s 160x120 -vf setsar=1 -aspect 4:3 -c:v libx264 b.ts", pattern));
    writeText("both.ts", textOf("a.ts") + textOf("b.ts"));
    const std::vector<SharedResult> results = play("both.ts");
    ASSERT_EQ(results.size(), 20U);
    EXPECT_TRUE(sameImage(viewOf(results[10]), firstFrame("b.ts")));
    EXPECT_EQ(results[10]->continuity, Continuity::Fresh);
    EXPECT_NEAR(results.back()->frame.time, 19 / 25.0, 1e-3);
}

TEST_F(Files, AwkwardNamesAndSoundFirstAreFine)
{
    ffmpeg(fmt::format("-f lavfi -i sine=d=3 {} -map 0 -map 1 plain.mkv", pattern));
    for (const char* name : {"a b é.mkv", "100%d.mkv", "concat:x.mkv", "-dash.mkv", "scene:demo"}) {
        std::filesystem::copy("plain.mkv", name);
        EXPECT_EQ(play(name).size(), 50U) << name;
    }
    EXPECT_EQ(statusAfter("plain.mkv").notice, "") << "Sound that outlasts the picture is no cut.";
}

TEST_F(Files, SeeksAndStepsAreExactInEveryContainer)
{
    for (const std::string name : {"v.mp4", "v.mkv", "v.ts", "v.avi", "v.h264"}) {
        SCOPED_TRACE(name);
        ffmpeg(fmt::format("{} -c:v libx264 -g 12 -bf 3 -pix_fmt yuv420p {}", pattern, name));
        const std::vector<SharedResult> all = play(name);
        ASSERT_EQ(all.size(), 50U);

        Rig rig(Rig::Live);
        Capture& capture = rig.open(name);
        capture.setPaused(true);
        const auto expectFrame = [&](int index) {
            const SharedResult result = rig.next();
            EXPECT_TRUE(sameImage(viewOf(result), viewOf(all[index]))) << "frame " << index;
            return result->continuity;
        };
        expectFrame(0);
        capture.seek(26.5 / 25);
        EXPECT_EQ(expectFrame(26), Continuity::Repeat);
        for (const int index : {25, 24, 23, 22}) {
            capture.step(-1);
            EXPECT_EQ(expectFrame(index), Continuity::Repeat);
        }
        for (const int index : {23, 24, 25, 26, 27}) {
            capture.step(1);
            EXPECT_EQ(expectFrame(index), index > 26 ? Continuity::Next : Continuity::Repeat);
        }
        capture.seek(100);
        expectFrame(49);
        capture.step(-1);
        expectFrame(48);
        capture.seek(0);
        expectFrame(0);
    }
}

TEST_F(Files, PlayingKeepsToTheTimestampsAndLoops)
{
    ffmpeg(fmt::format("{} -frames:v 4 -vf setpts=PTS+gte(N\\,2)*0.4/TB -vsync vfr v.mkv", pattern));
    Rig rig(Rig::Live);
    rig.pipeline().open(openerFor(resolveSource("v.mkv")), true);
    const SharedResult first = rig.next();
    SharedResult later = rig.next();
    for (; later->continuity != Continuity::Fresh; later = rig.next())
        EXPECT_GE(std::chrono::duration<double>(later->moment - first->moment).count(),
                  later->frame.time - 0.001);
    EXPECT_GE(later->moment - first->moment, std::chrono::milliseconds(555));
}

TEST_F(Files, ACutOffFilePlaysWhatItHasAndSaysSo)
{
    for (const std::string name : {"v.mp4", "v.mkv", "v.avi", "v.webm", "v.ts"}) {
        ffmpeg(fmt::format("{} -movflags faststart {}", pattern, name));
        EXPECT_EQ(statusAfter(name).notice, "");
        std::filesystem::resize_file(name, std::filesystem::file_size(name) * 2 / 3 | 1);
        EXPECT_THAT(play(name).size(), testing::AllOf(testing::Gt(5U), testing::Lt(50U))) << name;
        EXPECT_THAT(statusAfter(name).notice, HasSubstr("'" + name + "' is cut off"));
    }
}

TEST_F(Files, ACutOffImageSaysSo)
{
    ffmpeg(fmt::format("{} -frames:v 1 a.jpg -frames:v 1 a.png", pattern));
    EXPECT_EQ(statusAfter("a.jpg").notice, "");
    for (const char* name : {"a.jpg", "a.png"})
        std::filesystem::resize_file(name, std::filesystem::file_size(name) * 2 / 3);
    EXPECT_EQ(play("a.jpg").size(), 1U);
    EXPECT_THAT(statusAfter("a.jpg").notice, HasSubstr("'a.jpg' is cut off"));
    EXPECT_THAT(statusAfter("a.png").problem, HasSubstr("'a.png' is cut off"));
}

TEST_F(Files, WhatIsNoVideoIsNamed)
{
    writeText("empty.mp4", "");
    writeText("empty.png", "");
    writeText("notes.txt", std::string(5000, 'a'));
    writeText("text.jpg", "not a picture");
    ffmpeg(fmt::format("{} -frames:v 1 cover.jpg", pattern));
    ffmpeg("-f lavfi -i sine=d=1 -i cover.jpg -map 0 -map 1 -c:v copy song.mp3");
    for (const auto& [name, cause] : {std::pair{"empty.mp4", "is empty"},
                                      {"empty.png", "is empty"},
                                      {"notes.txt", "is not a video"},
                                      {"text.jpg", "is damaged"},
                                      {"song.mp3", "has only audio"}})
        EXPECT_THAT(statusAfter(name).problem, HasSubstr(fmt::format("'{}' {}", name, cause)));
}

TEST_F(Files, OversizeIsRefusedFromTheHeader)
{
    ffmpeg("-f lavfi -i color=s=8200x16:d=0.1 -c:v ffv1 wide.mkv");
    EXPECT_THAT(statusAfter("wide.mkv").problem, HasSubstr("8200x16, and the limit is 8192"));
    for (const std::string name : {"wide.png", "wide.jpg", "wide.bmp"}) {
        ffmpeg("-i wide.mkv -frames:v 1 " + name);
        std::filesystem::resize_file(name, 400); // With no pixels left, only the header can tell.
        EXPECT_THAT(statusAfter(name).problem, HasSubstr("8200x16, and the limit is 8192")) << name;
    }
}

TEST_F(Files, StillsComeInNaturalOrderAndOtherFilesAreIgnored)
{
    std::filesystem::create_directory("set");
    for (const int number : {10, 2, 1})
        cv::imwrite(fmt::format("set/img{}.png", number), cv::Mat(4, 4, CV_8UC1, cv::Scalar(number)));
    writeText("set/notes.txt", "x");
    writeText("set/._img1.png", "x");
    writeText("set/img5.png", "damaged");
    for (const char* name : {"set", "set/", "set/img%d.png"}) {
        std::vector<int> levels;
        for (const SharedResult& result : play(name))
            levels.push_back(viewOf(result, "grey").at<std::uint8_t>(0));
        EXPECT_EQ(levels, (std::vector{1, 2, 10})) << name;
    }
    EXPECT_THAT(statusAfter("set").notice, HasSubstr("img5.png' is damaged"));
    EXPECT_THAT(statusAfter("set/img%04d.png").problem, HasSubstr("no images"));
}

TEST_F(Files, TransparencyLiesOnWhiteAndPalettesAreExpanded)
{
    cv::imwrite("clear.png", cv::Mat(2, 2, CV_8UC4, cv::Scalar(0, 0, 255, 51)));
    EXPECT_TRUE(sameImage(firstFrame("clear.png"), cv::Mat(2, 2, CV_8UC3, cv::Scalar(204, 204, 255))));
    ffmpeg(fmt::format("{} -frames:v 1 -pix_fmt pal8 palette.png", pattern));
    EXPECT_TRUE(sameImage(firstFrame("palette.png"), Footage("palette.png").frames().at(0)));
}

TEST_F(Files, EveryAwkwardSampleIsRight)
{
    SKIP_WITHOUT_TEST_DATA();
    for (const char* name : {"portrait-h264.mp4", "android-vfr.mp4", "vp9-odd-size.webm", "interlaced.h264",
                             "iphone-portrait-hevc10.mp4"}) {
        SCOPED_TRACE(name);
        const Footage expected(testData("files") / name);
        const std::vector<cv::Mat> frames = expected.frames();
        Rig rig(Rig::Batch);
        const std::vector<SharedResult> results = rig.play(testData("files") / name);
        ASSERT_EQ(results.size(), frames.size());
        EXPECT_EQ(rig.status().notice.empty(),
                  name != std::string("android-vfr.mp4")); // That one is slow motion.
        // FFmpeg interpolates chroma, maps no tones, and leaves fields as they are.
        EXPECT_GT(cv::PSNR(viewOf(results.back()), frames.back()),
                  name == std::string("iphone-portrait-hevc10.mp4") ? 18
                  : name == std::string("interlaced.h264")          ? 22
                                                                    : 27);
        const std::vector<double> times = expected.times();
        EXPECT_NEAR(results.back()->frame.time, times.back() < 0 ? 249 / 25.0 : times.back() - times.front(),
                    1e-3);
    }
    for (const char* name : {"mjpeg-no-huffman.jpg", "rgb16.png"})
        EXPECT_TRUE(sameImage(firstFrame(testData("files") / name), cv::imread(testData("files") / name), 1))
            << name;
    // This one has a colour profile, which OpenCV ignores.
    const Path turned = testData("files/exif-rotated.jpg");
    EXPECT_GT(cv::PSNR(firstFrame(turned), cv::imread(turned)), 22);
}

} // namespace
} // namespace kernelcam::test
