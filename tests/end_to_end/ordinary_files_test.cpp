#include "program.h"
#include "support/pixels.h"

#include <fmt/format.h>
#include <lcms2.h>
#include <libheif/heif.h>
#include <opencv2/imgcodecs.hpp>

namespace kernelcam::test {
namespace {

class OrdinaryFiles : public Program {
protected:
    static cv::Mat pictureOf(const std::string& source)
    {
        succeed("process " + source + " --views source --frames 1 --overwrite -o seen.png");
        return cv::imread("seen.png");
    }

    static std::vector<json> rowsOf(const std::string& arguments)
    {
        const std::string text = succeed("process " + arguments + " --table -");
        std::vector<json> rows;
        for (const std::string_view line : split(trimmed(text), '\n'))
            rows.push_back(json::parse(line));
        return rows;
    }

    static void expectColour(const cv::Mat& picture, cv::Point at, const cv::Scalar& bgr)
    {
        ASSERT_FALSE(picture.empty());
        EXPECT_LE(cv::norm(cv::mean(picture(cv::Rect(at, cv::Size(2, 2)))) - bgr, cv::NORM_INF), 3)
            << cv::mean(picture(cv::Rect(at, cv::Size(2, 2))));
    }

    static std::string displayP3()
    {
        const cmsCIExyY white{0.3127, 0.3290, 1};
        const cmsCIExyYTRIPLE primaries{{0.680, 0.320, 1}, {0.265, 0.690, 1}, {0.150, 0.060, 1}};
        const std::array srgb{2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
        cmsToneCurve* curve = cmsBuildParametricToneCurve(nullptr, 4, srgb.data());
        cmsHPROFILE profile = cmsCreateRGBProfile(&white, &primaries, std::array{curve, curve, curve}.data());
        std::string bytes(4096, '\0');
        cmsUInt32Number size = bytes.size();
        cmsSaveProfileToMem(profile, bytes.data(), &size);
        cmsCloseProfile(profile);
        cmsFreeToneCurve(curve);
        return bytes.substr(0, size);
    }

    static void saveHeif(const std::string& name, const cv::Vec3b& rgb, const std::string& profile = "")
    {
        heif_image* image = nullptr;
        heif_image_create(96, 64, heif_colorspace_RGB, heif_chroma_interleaved_RGB, &image);
        heif_image_add_plane(image, heif_channel_interleaved, 96, 64, 8);
        int pitch = 0;
        std::uint8_t* pixels = heif_image_get_plane(image, heif_channel_interleaved, &pitch);
        cv::Mat(64, 96, CV_8UC3, pixels, pitch).setTo(rgb);
        if (!profile.empty())
            heif_image_set_raw_color_profile(image, "prof", profile.data(), profile.size());
        heif_context* context = heif_context_alloc();
        heif_encoder* encoder = nullptr;
        ASSERT_EQ(
            heif_context_get_encoder_for_format(
                context, name.ends_with("avif") ? heif_compression_AV1 : heif_compression_HEVC, &encoder)
                .code,
            heif_error_Ok);
        heif_encoder_set_lossy_quality(encoder, 95);
        EXPECT_EQ(heif_context_encode_image(context, image, encoder, nullptr, nullptr).code, heif_error_Ok);
        heif_context_write_to_file(context, name.c_str());
        heif_encoder_release(encoder);
        heif_context_free(context);
        heif_image_release(image);
    }
};

TEST_F(OrdinaryFiles, VideoThatIsJoinedBetweenKeyFramesStartsAtItsFirstWholePicture)
{
    for (const char* codec :
         {"libx265 -x265-params log-level=none:bframes=0:open-gop=0", "libx264 -bf 0", "mpeg2video"}) {
        fs::remove("whole.ts");
        fs::remove("in.ts");
        ffmpeg(fmt::format("-f lavfi -i color=0xDC2828:96x64:25:d=2 -g 20 -c:v {} whole.ts", codec));
        ffmpeg("-i whole.ts -c copy -bsf:v noise=drop=lt(n\\,5) in.ts");
        const Report report = process("in.ts --add m=measure --overwrite --summary frames.csv");
        EXPECT_THAT(report.said, testing::HasSubstr("first 15 frames")) << codec;
        EXPECT_THAT(report.said, testing::Not(testing::HasSubstr("damaged"))) << codec;
        EXPECT_EQ(std::ranges::count(textOf("frames.csv"), '\n'), 31) << codec;
        expectColour(pictureOf("in.ts"), {40, 30}, {40, 40, 220});
    }
}

TEST_F(OrdinaryFiles, UntaggedVideoIsBt709FromHdUpAndSurvivesAPipe)
{
    for (const auto& [size, matrix] :
         {std::pair("1280x720", "bt709"), {"720x1280", "bt709"}, {"720x576", "bt601"}}) {
        ffmpeg(fmt::format("-f lavfi -i color=0x20C040:{0},format=rgb24 -frames:v 1 -vf "
                           "scale=out_color_matrix={1},format=yuv420p {0}.y4m",
                           size, matrix));
        expectColour(pictureOf(fmt::format("{}.y4m", size)), {9, 9}, {64, 192, 32});
        writeText("piped.y4m", succeed("process seen.png --views source -o -"));
        expectColour(pictureOf("piped.y4m"), {9, 9}, {64, 192, 32});
    }
}

TEST_F(OrdinaryFiles, InterlacedVideoLosesItsCombs)
{
    const auto combedPixels = [](const cv::Mat& picture) {
        const cv::Mat middle = picture.rowRange(1, picture.rows - 1);
        return cv::countNonZero(cv::Mat((middle - picture.rowRange(0, picture.rows - 2) > 50) &
                                        (middle - picture.rowRange(2, picture.rows) > 50))
                                    .reshape(1));
    };
    for (const char* coding : {"-c:v mpeg2video -q:v 1 -flags +ilme+ildct -top 1 a.ts",
                               "-c:v libx264 -pix_fmt yuv422p10le -flags +ildct -top 0 b.mkv"}) {
        ffmpeg(fmt::format("-f lavfi -i "
                           "color=black:96x64:50:d=1,geq=lum=16+219*between(X-6*N\\,20\\,40):cb=128:cr=128,"
                           "tinterlace=interleave_top {}",
                           coding));
        const std::string name(split(coding, ' ').back());
        EXPECT_EQ(combedPixels(pictureOf(name)), 0) << name;
        EXPECT_GT(combedPixels(pictureOf(name + " --deinterlace off")), 500) << name;
    }
}

TEST_F(OrdinaryFiles, AFolderOfPhonesPicturesGivesARowForEachOrSaysWhyNot)
{
    fs::create_directory("mixed");
    saveHeif("mixed/a.HEIC", {80, 80, 80});
    saveHeif("mixed/b.avif", {120, 120, 120});
    ffmpeg("-f lavfi -i color=white:96x64 -frames:v 1 -pix_fmt gray mixed/c.gif");
    writeText("mixed/d.cr2", "raw");
    writeText("mixed/notes.txt", "words");
    const std::vector<json> rows = rowsOf("mixed --add m=measure");
    ASSERT_EQ(rows.size(), 3);
    for (const auto& [row, mean] : {std::pair(0, 80), {1, 120}, {2, 255}})
        EXPECT_NEAR(rows[row]["mean"].get<double>(), mean, 3);
    EXPECT_THAT(run("process mixed --add m=measure --table -").err,
                testing::HasSubstr("'d.cr2' is left out"));
}

TEST_F(OrdinaryFiles, AColourProfileIsObeyedInEveryFormat)
{
    writeText("p3.icc", displayP3());
    saveHeif("p3.heic", {201, 60, 50}, displayP3());
    const Outcome saved = Child({python(), "-c", R"(
from PIL import Image
for name in "p3.jpg", "p3.png", "p3.tif", "p3.webp":
    Image.new("RGB", (32, 32), (201, 60, 50)).save(name, icc_profile=open("p3.icc", "rb").read(), lossless=True)
)"})
                              .wait();
    ASSERT_EQ(saved.status, 0) << saved.err;
    for (const char* name : {"p3.heic", "p3.jpg", "p3.png", "p3.tif", "p3.webp"}) {
        SCOPED_TRACE(name);
        expectColour(pictureOf(name), {9, 9}, {39, 41, 219});
    }
}

TEST_F(OrdinaryFiles, SlowMotionHasRealSecondsAlsoInItsTake)
{
    ffmpeg("-f lavfi -i color=black:160x48:30:d=2,geq=lum=255*between(X-2*N\\,4\\,20):cb=128:cr=128 -qp 0 "
           "-movflags use_metadata_tags -metadata com.android.capture.fps=240 slow.mp4");
    const std::string chain = " --add b=blobs:threshold";
    EXPECT_THAT(process("slow.mp4 --views b --take take.mkv" + chain).said, testing::HasSubstr("240 fps"));
    for (const auto& [source, time] : {std::pair("slow.mp4" + chain, 0.125),
                                       {"take.mkv", 0.125},
                                       {"slow.mp4 --time-scale 2" + chain, 2.0}}) {
        const json row = rowsOf(source).at(30);
        EXPECT_NEAR(row["time"].get<double>(), time, 1e-3) << source;
        EXPECT_NEAR(row["speed"].get<double>() * time, 60, 1.5) << source;
    }
}

TEST_F(OrdinaryFiles, TimesInWholeMillisecondsDoNotSpoilSpeeds)
{
    ffmpeg("-f lavfi -i color=black:160x48:240:d=0.25,geq=lum=255*between(X-2*N\\,4\\,20):cb=128:cr=128 -c:v "
           "ffv1 fast.mkv");
    const std::vector<json> rows = rowsOf("fast.mkv --add b=blobs:threshold");
    ASSERT_EQ(rows.size(), 60);
    for (const json& row : std::span(rows).subspan(1))
        EXPECT_NEAR(row["speed"].get<double>(), 480, 5);
}

TEST_F(OrdinaryFiles, AnMp4ThatItsEditListTrimsIsNotCutOff)
{
    ffmpeg("-f lavfi -i testsrc=s=96x64:r=30:d=4 -g 15 -bf 0 -pix_fmt yuv420p in.mp4");
    std::string bytes = textOf("in.mp4");
    bytes.replace(bytes.find("elst") + 12, 4, std::string("\0\0\x07\xD0", 4)); // It now shows 2000 ms.
    writeText("in.mp4", bytes);
    const Report report = process("in.mp4 --add m=measure --table rows.csv");
    EXPECT_EQ(report.said, "");
    EXPECT_EQ(std::ranges::count(textOf("rows.csv"), '\n'), 61);
}

TEST_F(OrdinaryFiles, ASummaryHasEveryFrameAndSourcesOfOneNameAreToldApart)
{
    cv::Mat dish = cv::Mat::zeros(20, 40, CV_8U);
    for (const char* day : {"monday", "tuesday"}) {
        fs::create_directory(day);
        cv::imwrite(fmt::format("{}/dish.png", day), dish);
        dish(cv::Rect(4, 4, 5, 5)) = 255;
    }
    for (const char* sources : {"monday/dish.png tuesday/dish.png", "monday tuesday"}) {
        succeed(fmt::format("process {} --add b=blobs --overwrite --summary all.csv", sources));
        EXPECT_EQ(textOf("all.csv"),
                  "source,frame,time,count\nmonday/dish.png,0,0,0\ntuesday/dish.png,0,0,1\n");
    }
}

TEST_F(OrdinaryFiles, APresetThatWasSavedWronglyIsToldWhy)
{
    for (const auto& [text, cause] :
         std::vector<std::pair<std::string, std::string>>{{std::string("\xFF\xFE[\0b\0", 6), "UTF-16"},
                                                          {"# caf\xE9\n[blur]\nsigma = 2\n", "Windows-1252"},
                                                          {"views = [“grey”]\n", "curly quotes"},
                                                          {"[blur]\nsigma = 2,5 # a, b\n", "decimal point"},
                                                          {"\n", "is empty"}}) {
        writeText("p.toml", text);
        EXPECT_THAT(run("process scene:demo --frames 1 --preset p.toml -o a.png").err,
                    testing::HasSubstr(cause));
    }
    EXPECT_THAT(run("--microphone p.toml").err, testing::HasSubstr("is a file"));
}

} // namespace
} // namespace kernelcam::test
