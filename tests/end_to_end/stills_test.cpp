// Images keep their pages, their depth, their transparency and their way up.
#include "end_to_end/program.h"
#include "support/pixels.h"

#include <fmt/format.h>
#include <opencv2/imgcodecs.hpp>

#include <tiffio.h>
#include <zlib.h>

namespace kernelcam::test {
namespace {

using namespace std::string_literals;

class Stills : public Program {
protected:
    // Every frame of one view.
    static std::vector<cv::Mat> framesOf(const std::string& text, const std::string& view = "source")
    {
        fs::remove_all("out");
        process(fmt::format("{} --views {} -o out/%d.png", text, view));
        std::vector<cv::Mat> frames;
        for (std::string name = "out/0.png"; fs::exists(name);
             name = fmt::format("out/{}.png", frames.size()))
            frames.push_back(cv::imread(name, cv::IMREAD_UNCHANGED));
        return frames;
    }

    static std::vector<int> levelsOf(const std::string& text)
    {
        std::vector<int> levels;
        for (const cv::Mat& frame : framesOf(text, "grey"))
            levels.push_back(frame.at<std::uint8_t>(0));
        return levels;
    }

    static cv::Mat noise(int type, double limit = 256)
    {
        cv::Mat image(37, 53, type);
        cv::RNG(7).fill(image, cv::RNG::UNIFORM, 0, limit);
        return image;
    }

    // The ramp runs from 0 to `top`, which is 255 when it has been stretched.
    static cv::Mat ramp(int type, double top)
    {
        cv::Mat_<double> values(4, 256);
        values.forEach([top](double& value, const int* at) { value = at[1] * top / 255; });
        cv::Mat image;
        values.convertTo(image, type);
        return image;
    }

    static void writeTiff(const char* name, cv::Mat pixels, const std::function<void(TIFF*)>& addTags)
    {
        const std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff(TIFFOpen(name, "w"), TIFFClose);
        for (const auto& [tag, value] :
             {std::pair{TIFFTAG_IMAGEWIDTH, pixels.cols},
              {TIFFTAG_IMAGELENGTH, pixels.rows},
              {TIFFTAG_BITSPERSAMPLE, static_cast<int>(8 * pixels.elemSize1())},
              {TIFFTAG_SAMPLESPERPIXEL, pixels.channels()},
              {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
              {TIFFTAG_PHOTOMETRIC, pixels.channels() > 2 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK}})
            TIFFSetField(tiff.get(), tag, value);
        addTags(tiff.get());
        for (int y = 0; y < pixels.rows; ++y)
            TIFFWriteScanline(tiff.get(), pixels.ptr(y), y);
    }

    static std::string bytesOf(std::uint64_t number, int count, bool highestFirst = true)
    {
        std::string bytes;
        for (int index = 0; index < count; ++index)
            bytes += static_cast<char>(number >> 8 * (highestFirst ? count - 1 - index : index));
        return bytes;
    }

    // A block of EXIF whose only entry is the orientation.
    static std::string exif(int orientation)
    {
        return "MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01"s + bytesOf(orientation, 2) +
               std::string(6, '\0');
    }
};

TEST_F(Stills, OrdinaryImagesHaveThePixelsThatOpenCvReads)
{
    for (const std::string name : {"a.png", "a.jpg", "a.bmp", "a.tif", "a.webp", "a.pnm"}) {
        for (const int type : {CV_8UC3, CV_8UC1}) {
            cv::imwrite(name, noise(type));
            EXPECT_TRUE(sameImage(framesOf(name).at(0), cv::imread(name))) << name << ' ' << type;
        }
    }
}

TEST_F(Stills, APgmIsScaledByItsOwnMaximum)
{
    std::string bytes = "P5 256 4 1023\n";
    for (const std::uint16_t value : cv::Mat_<std::uint16_t>(ramp(CV_16U, 1023)))
        bytes += bytesOf(value, 2);
    writeText("deep.pgm", bytes);
    EXPECT_TRUE(sameImage(framesOf("deep.pgm", "grey").at(0), ramp(CV_8U, 255)));
}

TEST_F(Stills, DeepGreyKeepsItsDepthUntilItsRangeIsMapped)
{
    cv::imwrite("12in16.tif", ramp(CV_16U, 4095));
    cv::imwrite("12in16.png", ramp(CV_16U, 4095));
    cv::imwrite("float.tif", ramp(CV_32F, 4095));
    writeTiff("32bit.tif", ramp(CV_32S, 4095), [](TIFF*) {});
    ffmpeg("-i 12in16.png -c:v ffv1 12in16.mkv");
    for (const std::string name : {"12in16.tif", "12in16.png", "float.tif", "32bit.tif", "12in16.mkv"}) {
        EXPECT_THAT(process(name).said, HasSubstr("Set input.range to auto, or to a range such as 0..4095"))
            << name;
        for (const char* range : {"auto", "0..4095"}) {
            EXPECT_TRUE(
                sameImage(framesOf(name + " --set input.range=" + range, "grey").at(0), ramp(CV_8U, 255)))
                << name << ' ' << range;
        }
    }
    cv::imwrite("narrow.png", ramp(CV_16U, 255) + 30000); // At 8 bits, all of it would be one or two levels.
    EXPECT_TRUE(sameImage(framesOf("narrow.png --set input.range=auto", "grey").at(0), ramp(CV_8U, 255)));
}

TEST_F(Stills, EveryPageOfAStackOrAnAnimationPlays)
{
    const std::vector levels{10, 60, 110, 160, 210};
    std::vector<cv::Mat> pages;
    for (const int level : levels) {
        cv::imwrite(fmt::format("{}.bmp", pages.size()), cv::Mat(16, 16, CV_8UC3, cv::Scalar::all(level)));
        pages.emplace_back(16, 16, CV_8U, level);
    }
    cv::imwrite("stack.tif", pages);
    ffmpeg("-i %d.bmp -f apng animated.png -c:v libwebp_anim -lossless 1 -pix_fmt bgra animated.webp");
    for (const char* name : {"stack.tif", "animated.png", "animated.webp"})
        EXPECT_EQ(levelsOf(name), levels) << name;
}

TEST_F(Stills, AlphaIsAppliedOnceAndAnUnusedAlphaNotAtAll)
{
    for (const int kind : {EXTRASAMPLE_UNASSALPHA, EXTRASAMPLE_ASSOCALPHA}) {
        const cv::Scalar halfRed(kind == EXTRASAMPLE_ASSOCALPHA ? 128 : 255, 0, 0, 128);
        writeTiff("half.tif", cv::Mat(8, 8, CV_8UC4, halfRed), [kind](TIFF* tiff) {
            const auto extra = static_cast<std::uint16_t>(kind);
            TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &extra);
        });
        EXPECT_TRUE(sameImage(framesOf("half.tif").at(0), cv::Mat(8, 8, CV_8UC3, cv::Scalar(127, 127, 255))))
            << kind;
    }
    cv::imwrite("padded.bmp", cv::Mat(8, 8, CV_8UC4, cv::Scalar(0, 0, 255, 0)));
    EXPECT_TRUE(sameImage(framesOf("padded.bmp").at(0), cv::Mat(8, 8, CV_8UC3, cv::Scalar(0, 0, 255))));
}

TEST_F(Stills, EveryOrientationIsAppliedInEveryFormatThatHasOne)
{
    // The JPEG's pixels go into every format, so OpenCV's reading of its EXIF is the oracle for them all.
    cv::imwrite("plain.jpg", noise(CV_8UC1));
    const cv::Mat stored = cv::imread("plain.jpg");
    cv::imwrite("plain.png", stored);
    cv::imwrite("plain.webp", stored, {cv::IMWRITE_WEBP_QUALITY, 101});
    fs::create_directory("set");
    for (int way = 1; way <= 8; ++way) {
        const std::string block = exif(way);
        const std::string stem = fmt::format("set/{}.", way);
        writeText(
            stem + "jpg",
            textOf("plain.jpg").insert(2, "\xFF\xE1" + bytesOf(block.size() + 8, 2) + "Exif\0\0"s + block));
        const std::string chunk = "eXIf" + block;
        const uLong checksum = crc32_z(0, reinterpret_cast<const Bytef*>(chunk.data()), chunk.size());
        writeText(stem + "png",
                  textOf("plain.png").insert(33, bytesOf(block.size(), 4) + chunk + bytesOf(checksum, 4)));
        const std::string parts = "WEBPVP8X\x0A\0\0\0\x08\0\0\0"s + bytesOf(stored.cols - 1, 3, false) +
                                  bytesOf(stored.rows - 1, 3, false) + textOf("plain.webp").substr(12) +
                                  "EXIF" + bytesOf(block.size(), 4, false) + block;
        writeText(stem + "webp", "RIFF" + bytesOf(parts.size(), 4, false) + parts);
        writeTiff((stem + "tif").c_str(), stored,
                  [way](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_ORIENTATION, way); });
    }
    const std::vector<cv::Mat> frames = framesOf("set");
    ASSERT_EQ(frames.size(), 32U);
    for (std::size_t index = 0; index < frames.size(); ++index)
        EXPECT_TRUE(sameImage(frames[index], cv::imread(fmt::format("set/{}.jpg", index / 4 + 1)))) << index;
}

TEST_F(Stills, NamesWithDecimalsComeInTheOrderOfTheirValues)
{
    const auto levelsNamed = [](const std::vector<std::string>& names) {
        fs::remove_all("set");
        fs::create_directory("set");
        for (std::size_t level = 0; level < names.size(); ++level)
            cv::imwrite("set/" + names[level] + ".png", cv::Mat(4, 4, CV_8U, static_cast<int>(level)));
        return levelsOf("set");
    };
    const std::vector inOrder{0, 1, 2, 3, 4};
    EXPECT_EQ(levelsNamed({"t0", "t0.05", "t0.1", "t0.15", "t0.2"}), inOrder);
    EXPECT_EQ(levelsNamed({"v1.1", "v1.2", "v1.9", "v1.10", "v2.1"}), inOrder);
    EXPECT_EQ(levelsNamed({"t1", "t1.25", "t1.5", "t1.75", "t2"}), inOrder);
    EXPECT_THAT(process("set").said, HasSubstr("taken to hold decimal numbers"));
}

TEST_F(Stills, LibrariesKeepTheirOwnWordsToThemselves)
{
    writeTiff("private.tif", noise(CV_8UC1), [](TIFF* tiff) {
        static std::string name = "Maker";
        static const TIFFFieldInfo field{65000, 1, 1, TIFF_LONG, FIELD_CUSTOM, 1, 0, name.data()};
        TIFFMergeFieldInfo(tiff, &field, 1);
        TIFFSetField(tiff, 65000, 7);
    });
    EXPECT_EQ(process("private.tif").said, "");
    fs::resize_file("private.tif", 900);
    const Outcome outcome = run("process private.tif --stats -");
    EXPECT_THAT(outcome.err, HasSubstr("'private.tif' is damaged"));
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
}

TEST_F(Stills, AnOversizedImageInAFolderIsSkippedAndCounted)
{
    fs::create_directory("set");
    for (const int number : {1, 2, 3})
        cv::imwrite(fmt::format("set/{}.png", number), cv::Mat(4, number == 2 ? 8200 : 4, CV_8U, number));
    Report report = process("set");
    EXPECT_EQ(report.stats["frames"]["processed"], 2);
    EXPECT_EQ(report.stats["dropped"]["source"], 1);
    EXPECT_THAT(report.said, HasSubstr("8200x4, and the limit is 8192"));
}

TEST_F(Stills, ASnapshotIsAPresetWhateverItsNameIsWrittenIn)
{
    const std::string latin1 = "caf\xE9.png";
    process("scene:demo --mode 64x36 --frames 1 --views sobel --set sobel.gain=7 -o first.png");
    fs::copy_file("first.png", latin1);
    process("scene:demo --mode 64x36 --frames 1 -o second.png --preset " + latin1);
    EXPECT_TRUE(sameImage(cv::imread("second.png"), cv::imread("first.png")));
}

} // namespace
} // namespace kernelcam::test
