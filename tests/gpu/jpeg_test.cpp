#include "every_engine.h"
#include "oracle.h"
#include "support/pixels.h"
#include "support/test_data.h"
#include <fmt/format.h>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <turbojpeg.h>

namespace kernelcam::test {

namespace {

using Bytes = std::vector<std::uint8_t>;

struct Coding {
    int sampling;
    int quality = 80;
    int restartInterval = 0;
    bool hasOwnTables = false;
};

// TurboJPEG takes its rarer options from the environment.
Bytes encoded(const cv::Mat& bgr, const Coding& coding)
{
    setenv("TJ_OPTIMIZE", coding.hasOwnTables ? "1" : "0", 1);
    setenv("TJ_RESTART", fmt::format("{}B", coding.restartInterval).c_str(), 1);
    const std::unique_ptr<void, decltype(&tjDestroy)> codec(tjInitCompress(), &tjDestroy);
    Bytes bytes(tjBufSize(bgr.cols, bgr.rows, coding.sampling) + bgr.total());
    unsigned char* start = bytes.data();
    unsigned long length = bytes.size();
    EXPECT_EQ(tjCompress2(codec.get(), bgr.data, bgr.cols, static_cast<int>(bgr.step[0]), bgr.rows, TJPF_BGR,
                          &start, &length, coding.sampling, coding.quality, TJFLAG_NOREALLOC),
              0);
    bytes.resize(length);
    return bytes;
}

// The result is empty if TurboJPEG has any complaint that is not just about a header.
cv::Mat turboPixels(const Bytes& jpeg, cv::Size size)
{
    const std::unique_ptr<void, decltype(&tjDestroy)> codec(tjInitDecompress(), &tjDestroy);
    cv::Mat bgr(size, CV_8UC3);
    const bool isWhole = tjDecompress2(codec.get(), jpeg.data(), jpeg.size(), bgr.data, size.width, 0,
                                       size.height, TJPF_BGR, 0) == 0;
    const std::string_view complaint = tjGetErrorStr2(codec.get());
    return isWhole || complaint.find("extraneous") != std::string_view::npos ||
                   complaint.find("Invalid SOS") != std::string_view::npos ||
                   complaint.find("JFIF") != std::string_view::npos
               ? bgr
               : cv::Mat();
}

Bytes withoutHuffmanTables(Bytes jpeg)
{
    for (auto at = jpeg.begin() + 2; at[1] != 0xDA;) {
        const auto next = at + 2 + (at[2] << 8 | at[3]);
        at = at[1] == 0xC4 ? jpeg.erase(at, next) : next;
    }
    return jpeg;
}

class Jpegs : public EveryEngine {
protected:
    // The result is empty if the decoder refuses the JPEG.
    cv::Mat decoded(const Bytes& jpeg, cv::Size size)
    {
        const Image frame{
            {{size.width, size.height, PixelFormat::Bgr}}, nullptr, std::make_shared<Bytes>(jpeg)};
        return engine().decode(frame) ? pixelsOf(process(frame, {}, {"source"}).views.at(0).image)
                                      : cv::Mat();
    }

    static cv::Mat pictureOf(Size size, unsigned seed)
    {
        return TestFrame({size.width, size.height, PixelFormat::Bgr}, seed).expectedSource();
    }

    static constexpr std::array<int, 4> samplings{TJSAMP_422, TJSAMP_420, TJSAMP_444, TJSAMP_GRAY};
};

TEST_P(Jpegs, EveryKindGivesTurboJpegsBytesAtAwkwardSizes)
{
    cv::RNG random(8);
    std::vector<Size> sizes{{3, 2}, {4, 5}, {5, 4}, {6, 18}};
    sizes.insert(sizes.end(), awkwardSizes.begin(), awkwardSizes.end());
    for (const Size size : sizes) {
        const cv::Mat picture = pictureOf(size, random.next());
        for (const int sampling : samplings) {
            const Coding coding{sampling, std::array{5, 50, 80, 100}.at(random.uniform(0, 4)),
                                std::array{0, 0, 1, 7}.at(random.uniform(0, 4)), random.uniform(0, 3) == 0};
            SCOPED_TRACE(fmt::format("{}x{}, sampling {}, quality {}, restarts {}", size.width, size.height,
                                     sampling, coding.quality, coding.restartInterval));
            Bytes jpeg = encoded(picture, coding);
            const cv::Mat expected = turboPixels(jpeg, picture.size());
            EXPECT_TRUE(sameImage(decoded(jpeg, picture.size()), expected));

            // Webcams leave out the standard tables, and pad before and after the end.
            jpeg = coding.hasOwnTables ? jpeg : withoutHuffmanTables(jpeg);
            jpeg.insert(jpeg.end() - 2, random.uniform(0, 200), random.uniform(0, 2) == 0 ? 0 : 0xFF);
            jpeg.resize(jpeg.size() + 9);
            EXPECT_TRUE(sameImage(decoded(jpeg, picture.size()), expected));
        }
    }
}

TEST_P(Jpegs, FlatAndNoisyPicturesAreExactAt1080p)
{
    for (const cv::Mat& picture :
         {cv::Mat(1080, 1920, CV_8UC3, cv::Scalar(9, 9, 9)), pictureOf({1920, 1080}, 1)}) {
        const Bytes jpeg = encoded(picture, {TJSAMP_422});
        EXPECT_TRUE(sameImage(decoded(jpeg, picture.size()), turboPixels(jpeg, picture.size())));
    }
}

TEST_P(Jpegs, APhotographIsExactAt1080p)
{
    SKIP_WITHOUT_PHOTOGRAPHS();
    cv::Mat picture;
    cv::resize(cv::imread(photographs / "graf1.png"), picture, {1920, 1080});
    const Bytes jpeg = encoded(picture, {TJSAMP_422});
    EXPECT_TRUE(sameImage(decoded(jpeg, picture.size()), turboPixels(jpeg, picture.size())));
}

TEST_P(Jpegs, ADamagedOneIsRefusedOrElseGivesTurboJpegsBytes)
{
    cv::RNG random(2);
    int refused = 0;
    constexpr int trials = 400;
    for (int trial = 0; trial < trials; ++trial) {
        const cv::Mat picture = pictureOf({75, 41}, trial);
        Bytes jpeg = encoded(picture, {samplings.at(trial % 4), 80, trial % 3});
        const int at = random.uniform(0, static_cast<int>(jpeg.size()) - 40);
        if (trial % 5 == 0)
            jpeg.erase(jpeg.begin() + at, jpeg.begin() + at + 30);
        else
            jpeg[at] = random.next();
        const cv::Mat made = decoded(jpeg, picture.size());
        refused += made.empty() ? 1 : 0;
        EXPECT_TRUE(made.empty() || sameImage(made, turboPixels(jpeg, picture.size()))) << trial;
    }
    EXPECT_GT(refused, trials / 10);
    EXPECT_LT(refused, trials * 9 / 10);
}

TEST_P(Jpegs, ZerosInTheFieldsOfAProgressiveScanChangeNothing)
{
    const cv::Mat picture = pictureOf({75, 41}, 1);
    Bytes jpeg = encoded(picture, {TJSAMP_422});
    const cv::Mat expected = turboPixels(jpeg, picture.size());
    const auto scan = std::ranges::search(jpeg, Bytes{0xFF, 0xDA, 0, 12}).begin();
    ASSERT_EQ(std::exchange(scan[12], 0), 63);
    EXPECT_TRUE(sameImage(decoded(jpeg, picture.size()), expected));
}

TEST_P(Jpegs, MissingDataAndOtherKindsAreReported)
{
    const cv::Mat picture = pictureOf({200, 100}, 1);
    Bytes jpeg = encoded(picture, {TJSAMP_422});
    jpeg.erase(jpeg.end() - 300, jpeg.end() - 2);
    EXPECT_TRUE(decoded(jpeg, picture.size()).empty());
    cv::imencode(".jpg", picture, jpeg, {cv::IMWRITE_JPEG_PROGRESSIVE, 1});
    EXPECT_TRUE(decoded(jpeg, picture.size()).empty());
    EXPECT_TRUE(decoded(encoded(picture, {TJSAMP_440}), picture.size()).empty());
}

INSTANTIATE_TEST_SUITE_P(, Jpegs, testing::ValuesIn(everyVectorWidth()), EveryEngine::nameOf);

} // namespace

} // namespace kernelcam::test
