#include "every_engine.h"
#include "oracle.h"
#include "support/pixels.h"
#include <gmock/gmock.h>

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

namespace kernelcam::test {
namespace {

class DetectFilters : public EveryEngine {
protected:
    cv::Mat made(const cv::Mat& frame, const std::vector<std::string>& words, const std::string& view = "out")
    {
        return pixelsOf(process(pooled(frame), chainOf(words), {view}).views.front().image);
    }

    // Calls `check(bgr, random)` at each awkward size.
    static void atEachSize(const std::function<void(const cv::Mat&, cv::RNG&)>& check)
    {
        for (const auto [width, height] : awkwardSizes) {
            SCOPED_TRACE(fmt::format("{}x{}", width, height));
            cv::RNG random(width * 31 + height);
            check(TestFrame({width, height}, width).expectedSource(), random);
        }
    }
};

cv::Mat hsvPicture(const cv::Mat& bgr)
{
    cv::Mat hsv;
    cv::cvtColor(bgr, hsv, cv::COLOR_BGR2HSV);
    return hsv;
}

TEST_P(DetectFilters, TheHueAndSaturationOfEveryColourEqualOpenCvs)
{
    cv::Mat all(4096, 4096, CV_8UC3);
    for (int i = 0; i < 1 << 24; ++i)
        std::memcpy(all.data + 3 * i, &i, 3);
    std::vector<cv::Mat> expected;
    cv::split(hsvPicture(all), expected);
    const Output output =
        feed(all, chainOf({"+h=channel", "h.channel=hue", "+s=channel", "s.channel=saturation"}), {"h", "s"});
    EXPECT_TRUE(sameImage(pixelsOf(output.views[0].image), expected[0]));
    EXPECT_TRUE(sameImage(pixelsOf(output.views[1].image), expected[1]));

    // A range has arithmetic of its own.
    const Output ranges = feed(all,
                               chainOf({"+a=range", "a.hue=173..7", "a.saturation=33..254", "+b=range",
                                        "b.hue=45..134", "b.saturation=128..200"}),
                               {"a", "b"});
    EXPECT_TRUE(sameImage(pixelsOf(ranges.views[0].image), ((expected[0] >= 173) | (expected[0] <= 7)) &
                                                               (expected[1] >= 33) & (expected[1] <= 254)));
    EXPECT_TRUE(sameImage(pixelsOf(ranges.views[1].image), (expected[0] >= 45) & (expected[0] <= 134) &
                                                               (expected[1] >= 128) & (expected[1] <= 200)));
}

TEST_P(DetectFilters, EachChannelEqualsOpenCvs)
{
    atEachSize([&](const cv::Mat& bgr, cv::RNG&) {
        for (int index = 0; const std::string name : {"blue", "green", "red", "hue", "saturation", "value"}) {
            cv::Mat expected;
            cv::extractChannel(index < 3 ? bgr : hsvPicture(bgr), expected, index % 3);
            EXPECT_TRUE(sameImage(made(bgr, {"+out=channel", "out.channel=" + name}), expected)) << name;
            ++index;
        }
    });
}

TEST_P(DetectFilters, ARangeEqualsInRangeAndItsHueWraps)
{
    atEachSize([&](const cv::Mat& bgr, cv::RNG& random) {
        for (int round = 0; round < 4; ++round) {
            const cv::Scalar low(random.uniform(0, 180), random.uniform(0, 90), random.uniform(0, 90));
            const cv::Scalar high(random.uniform(0, 180), random.uniform(150, 256), random.uniform(150, 256));
            const auto within = [&](double from, double to) {
                cv::Mat mask;
                cv::inRange(hsvPicture(bgr), cv::Scalar(from, low[1], low[2]),
                            cv::Scalar(to, high[1], high[2]), mask);
                return mask;
            };
            const cv::Mat expected =
                low[0] <= high[0] ? within(low[0], high[0]) : within(low[0], 179) | within(0, high[0]);
            EXPECT_TRUE(sameImage(made(bgr, {"+out=range", fmt::format("out.hue={}..{}", low[0], high[0]),
                                             fmt::format("out.saturation={}..{}", low[1], high[1]),
                                             fmt::format("out.value={}..{}", low[2], high[2])}),
                                  expected));
        }
    });
}

TEST_P(DetectFilters, AdaptiveThresholdsEqualOpenCvs)
{
    atEachSize([&](const cv::Mat& bgr, cv::RNG& random) {
        for (const int size : {3, 5, 7, 9, 11, 25, 2 * random.uniform(13, 128) + 1}) {
            for (const bool gaussian : {false, true}) {
                const int offset = random.uniform(-6, 12);
                const bool inverts = random.uniform(0, 2) == 0;
                cv::Mat expected;
                cv::adaptiveThreshold(expectedGrey(bgr), expected, 255,
                                      gaussian ? cv::ADAPTIVE_THRESH_GAUSSIAN_C : cv::ADAPTIVE_THRESH_MEAN_C,
                                      inverts ? cv::THRESH_BINARY_INV : cv::THRESH_BINARY, size, offset);
                EXPECT_TRUE(sameImage(
                    made(bgr, {"+out=adaptive", gaussian ? "out.method=gaussian" : "out.method=mean",
                               fmt::format("out.size={}", size), fmt::format("out.offset={}", offset),
                               fmt::format("out.invert={}", inverts)}),
                    expected))
                    << "size " << size << ", gaussian " << gaussian;
            }
        }
    });
}

TEST_P(DetectFilters, MorphologyEqualsOpenCvsOnColourGreyAndPackedMasks)
{
    atEachSize([&](const cv::Mat& bgr, cv::RNG& random) {
        cv::Mat mask;
        cv::inRange(hsvPicture(bgr), cv::Scalar(0, 0, 140), cv::Scalar::all(255), mask);
        for (int code = 0; const std::string name :
                           {"erode", "dilate", "open", "close", "gradient", "tophat", "blackhat"}) {
            for (const auto& [input, picture] :
                 {std::pair{"source", bgr}, {"grey", expectedGrey(bgr)}, {"light", mask}}) {
                const int size =
                    random.uniform(0, 2) == 0 ? 2 * random.uniform(0, 4) + 1 : 2 * random.uniform(4, 16) + 1;
                const bool isDisc = random.uniform(0, 2) == 0;
                cv::Mat expected;
                cv::morphologyEx(
                    picture, expected, code,
                    cv::getStructuringElement(isDisc ? cv::MORPH_ELLIPSE : cv::MORPH_RECT, {size, size}));
                EXPECT_TRUE(
                    sameImage(made(bgr, {"+light=range", "light.value=140..255",
                                         fmt::format("+out=morphology:{}", input), "out.operation=" + name,
                                         isDisc ? "out.shape=disc" : "out.shape=square",
                                         fmt::format("out.size={}", size)}),
                              expected))
                    << name << " of " << input << ", size " << size << ", disc " << isDisc;
            }
            ++code;
        }
    });
}

TEST_P(DetectFilters, LevelsFollowTheirFormula)
{
    cv::Mat table(1, 256, CV_8U);
    for (int level = 0; level < 256; ++level)
        table.data[level] = 255 - cv::saturate_cast<uchar>(
                                      255 * std::pow(std::clamp((level - 30) / 170.0, 0.0, 1.0), 1 / 1.8));
    atEachSize([&](const cv::Mat& bgr, cv::RNG&) {
        for (const auto& [input, picture] : {std::pair{"source", bgr}, {"grey", expectedGrey(bgr)}}) {
            cv::Mat expected;
            cv::LUT(picture, table, expected);
            EXPECT_TRUE(sameImage(made(bgr, {fmt::format("+out=levels:{}", input), "out.range=30..200",
                                             "out.gamma=1.8", "out.invert=true"}),
                                  expected));
        }
    });
    const cv::Mat heat = made(cv::Mat_<uchar>({1, 3}, {0, 102, 255}), {"+out=levels", "out.colours=heat"});
    EXPECT_TRUE(sameImage(heat, cv::Mat_<cv::Vec3b>({1, 3}, {{0, 0, 0}, {60, 30, 175}, {255, 255, 255}})));
}

TEST_P(DetectFilters, CombinationsEqualOpenCvs)
{
    atEachSize([&](const cv::Mat& bgr, cv::RNG&) {
        const cv::Mat light = expectedGrey(bgr) > 128;
        cv::Mat grey;
        cv::cvtColor(expectedGrey(bgr), grey, cv::COLOR_GRAY2BGR);
        std::map<std::string, cv::Mat> expected{{"and", bgr & grey},
                                                {"or", bgr | grey},
                                                {"xor", bgr ^ grey},
                                                {"add", bgr + grey},
                                                {"subtract", bgr - grey}};
        cv::absdiff(bgr, grey, expected["difference"]);
        cv::addWeighted(bgr, 1 - 0.37, grey, 0.37, 0, expected["blend"]);
        cv::copyTo(bgr, expected["mask"], light);
        for (const auto& [name, picture] : expected)
            EXPECT_TRUE(sameImage(made(bgr, {"+light=threshold", "+out=combine",
                                             name == "mask" ? "out.with=light" : "out.with=grey",
                                             "out.operation=" + name, "out.share=0.37"}),
                                  picture))
                << name;
    });
}

TEST_P(DetectFilters, ARegionHoldsThePixelsWhoseCentresAreInItsPolygons)
{
    atEachSize([&](const cv::Mat& bgr, cv::RNG&) {
        const auto at = [&](float x, float y) {
            return cv::Point2f(x * static_cast<float>(bgr.cols) - 0.5F,
                               y * static_cast<float>(bgr.rows) - 0.5F);
        };
        const std::vector<cv::Point2f> arrow{at(0.1013F, 0.0507F), at(0.9031F, 0.4519F), at(0.2047F, 0.9911F),
                                             at(0.4003F, 0.5101F)};
        cv::Mat inside(bgr.size(), CV_8U);
        inside.forEach<uchar>([&](uchar& pixel, const int* place) {
            pixel =
                cv::pointPolygonTest(arrow, cv::Point2f(cv::Point(place[1], place[0])), false) > 0 ? 255 : 0;
        });
        const std::string polygons = "out.polygons=0.1013,0.0507 0.9031,0.4519 0.2047,0.9911 0.4003,0.5101";
        cv::Mat kept;
        cv::copyTo(bgr, kept, inside);
        EXPECT_TRUE(sameImage(made(bgr, {"+out=region", polygons}), kept));
        EXPECT_TRUE(sameImage(made(bgr, {"+out=region:grey", polygons, "out.mode=ignore"}),
                              expectedGrey(bgr) & ~inside));
        EXPECT_TRUE(sameImage(made(bgr, {"+out=region"}), bgr));
        EXPECT_TRUE(sameImage(made(bgr, {"+out=threshold", "out.invert=true"}), expectedGrey(bgr) <= 128));
    });
}

TEST_P(DetectFilters, CroppingAndScalingEqualOpenCvs)
{
    atEachSize([&](const cv::Mat& bgr, cv::RNG& random) {
        cv::Mat mirrored;
        cv::flip(bgr, mirrored, 1);
        const auto part = [](double from, double to, int side) {
            const int first = std::min(cvRound(from * side), side - 1);
            return cv::Range(first, std::max(cvRound(to * side), first + 1));
        };
        const cv::Mat cropped = mirrored(part(0.25, 1, bgr.rows), part(0.13, 0.88, bgr.cols));
        for (const double scale : {1.0, 0.5, 0.25, random.uniform(10, 100) / 100.0}) {
            cv::Mat expected;
            cv::resize(
                cropped, expected,
                {std::max(1, cvRound(scale * cropped.cols)), std::max(1, cvRound(scale * cropped.rows))}, 0,
                0, cv::INTER_AREA);
            const std::vector<std::string> words{"input.mirror=true", "input.crop=0.13,0.25,0.88,1",
                                                 fmt::format("input.scale={}", scale)};
            const int tolerance = openCvFusesArithmetic ? 1 : 0;
            EXPECT_TRUE(sameImage(made(bgr, words, "source"), expected, tolerance)) << scale;
            EXPECT_TRUE(sameImage(made(bgr, words, "grey"), expectedGrey(expected), tolerance)) << scale;
        }
    });
}

TEST_P(DetectFilters, MeasuresEqualOpenCvs)
{
    const Chain chain = chainOf({"+light=threshold", "+all=measure", "+some=measure", "some.within=light"});
    atEachSize([&](const cv::Mat& bgr, cv::RNG&) {
        const cv::Mat grey = expectedGrey(bgr);
        const Output output = feed(bgr, chain, chain.tables());
        for (const auto& [step, mask] : {std::pair{"all", cv::Mat(grey >= 0)}, {"some", grey > 128}}) {
            double least = 0;
            double most = 0;
            cv::minMaxLoc(grey, &least, &most, nullptr, nullptr, mask);
            EXPECT_THAT(
                output.tableOf(step)->values,
                testing::Pointwise(testing::DoubleNear(1e-9),
                                   {1.0 * cv::countNonZero(mask), cv::mean(grey, mask)[0], least, most}));
        }
    });
}

TEST_P(DetectFilters, FlowIsMeasuredByItsVectors)
{
    const Chain chain = chainOf({"+moved=measure:flow", "+pointed=measure:flow-arrows"});
    const cv::Mat wide = TestFrame({131, 67}, 5).expectedSource();
    feed(wide.colRange(2, 131), chain, chain.tables());
    const Output output =
        feed(wide.colRange(0, 129), chain, {"flow-vectors", "moved.table", "pointed.table"});
    std::vector<cv::Mat> parts;
    cv::split(pixelsOf(output.views[0].image), parts);
    cv::Mat length;
    cv::magnitude(parts[0], parts[1], length);
    double least = 0;
    double most = 0;
    cv::minMaxLoc(length, &least, &most);
    EXPECT_THAT(
        output.tableOf("moved")->values,
        testing::Pointwise(testing::DoubleNear(1e-4), {129.0 * 67, cv::mean(length)[0], least, most,
                                                       cv::mean(parts[0])[0], cv::mean(parts[1])[0]}));
    EXPECT_GT(cv::mean(parts[0])[0], 1);
    EXPECT_EQ(output.tableOf("pointed")->values, output.tableOf("moved")->values);
}

INSTANTIATE_TEST_SUITE_P(On, DetectFilters, testing::ValuesIn(everyEngine()), EveryEngine::nameOf);

} // namespace
} // namespace kernelcam::test
