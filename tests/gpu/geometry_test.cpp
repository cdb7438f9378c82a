#include "base/error.h"
#include "core/pictures.h"
#include "every_engine.h"
#include "oracle.h"
#include "support/pixels.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <opencv2/imgproc.hpp>

// These test the filters that change a view's size, and what other steps make of such views.
namespace kernelcam::test {
namespace {

constexpr int resizeTolerance = openCvFusesArithmetic ? 1 : 0;

// Shrinks by area whichever side shrinks, and then enlarges the rest.
cv::Mat expectedResize(const cv::Mat& picture, cv::Size size)
{
    cv::Mat resized;
    cv::resize(picture, resized, {std::min(picture.cols, size.width), std::min(picture.rows, size.height)}, 0,
               0, cv::INTER_AREA);
    cv::resize(resized.clone(), resized, size, 0, 0, cv::INTER_LINEAR);
    return resized;
}

// OpenCV counts from the centre of the first pixel, which is half a pixel from the picture's corner.
cv::Mat expectedWarp(const cv::Mat& picture, const Polygon& corners, cv::Size size)
{
    const auto inPixels = [](const Polygon& fractions, cv::Size sides) {
        std::vector<cv::Point2f> points;
        for (const auto [x, y] : fractions)
            points.emplace_back(x * sides.width - 0.5, y * sides.height - 0.5);
        return points;
    };
    cv::Mat warped;
    cv::warpPerspective(picture, warped,
                        cv::getPerspectiveTransform(inPixels({{0, 0}, {1, 0}, {1, 1}, {0, 1}}, size),
                                                    inPixels(corners, picture.size())),
                        size, static_cast<int>(cv::INTER_LINEAR) | cv::WARP_INVERSE_MAP,
                        cv::BORDER_REPLICATE);
    return warped;
}

// A place that lies nearly halfway between two 32nds of a pixel may be rounded the other way, along each
// axis.
void expectWarp(const cv::Mat& made, const cv::Mat& expected)
{
    ASSERT_TRUE(sameImage(made, expected, 2 * 256 / 32));
    const cv::Mat differs = made.reshape(1) != expected.reshape(1);
    EXPECT_LE(cv::countNonZero(differs), 6 + differs.total() / 100);
}

class Shapes : public EveryEngine {
protected:
    static cv::Mat pictureOf(Size size, unsigned seed = 1)
    {
        return TestFrame({size.width, size.height}, seed).expectedSource();
    }

    cv::Mat viewOf(const cv::Mat& frame, const std::vector<std::string>& words, const std::string& view)
    {
        return pixelsOf(process(pooled(frame), chainOf(words), {view}).views.at(0).image);
    }
};

TEST_P(Shapes, ResizeEqualsOpenCvInGreyAndInColour)
{
    cv::RNG random(3);
    for (const Size size : awkwardSizes) {
        const cv::Mat frame = pictureOf(size, random.next());
        for (const cv::Size wanted :
             {cv::Size(random.uniform(1, 300), random.uniform(1, 90)), frame.size(), frame.size() * 3,
              cv::Size(divideRoundingUp(size.width, 2), divideRoundingUp(size.height, 2))}) {
            const std::string setting = fmt::format("r.size={}x{}", wanted.width, wanted.height);
            SCOPED_TRACE(fmt::format("{}x{}, {}", size.width, size.height, setting));
            EXPECT_TRUE(sameImage(viewOf(frame, {"+r=resize", setting}, "r"), expectedResize(frame, wanted),
                                  resizeTolerance));
            EXPECT_TRUE(sameImage(viewOf(frame, {"+r=resize:grey", setting}, "r"),
                                  expectedResize(expectedGrey(frame), wanted), resizeTolerance));
        }
    }
}

TEST_P(Shapes, AFactorScalesBothSidesUnlessTheyWouldPassTheLimit)
{
    EXPECT_EQ(viewOf(pictureOf({101, 40}), {"+r=resize", "r.size=0.3"}, "r").size(), cv::Size(30, 12));
    const Output output = feed(pictureOf({1031, 3}), chainOf({"+r=resize", "r.size=8"}), {"r"});
    ASSERT_NE(output.firstRefusal(), nullptr);
    EXPECT_THAT(output.firstRefusal()->status.reason, testing::HasSubstr("would be 8248x24"));
    EXPECT_EQ(cv::norm(pixelsOf(output.views.at(0).image)), 0);
}

TEST_P(Shapes, WarpEqualsOpenCvInGreyAndInColour)
{
    cv::RNG random(4);
    for (const Size size : awkwardSizes) {
        const cv::Mat frame = pictureOf(size, random.next());
        EXPECT_TRUE(sameImage(viewOf(frame, {"+w=warp"}, "w"), frame));
        const auto near = [&](double side) { return std::abs(side - random.uniform(0.0, 0.24)); };
        const Polygon corners{{near(0), near(0)}, {near(1), near(0)}, {near(1), near(1)}, {near(0), near(1)}};
        const cv::Size wanted(random.uniform(1, 300), random.uniform(1, 90));
        std::vector<std::string> words{"+w=warp", "w.corners=" + formatPolygons({corners}),
                                       fmt::format("w.size={}x{}", wanted.width, wanted.height)};
        SCOPED_TRACE(fmt::format("{}x{}, {} {}", size.width, size.height, words[1], words[2]));
        expectWarp(viewOf(frame, words, "w"), expectedWarp(frame, corners, wanted));
        words.emplace_back("w.input=grey");
        expectWarp(viewOf(frame, words, "w"), expectedWarp(expectedGrey(frame), corners, wanted));
    }
}

TEST_P(Shapes, APictureKeepsItsSizeAndIsStretchedToFitAStepThatReadsIt)
{
    const cv::Mat frame = pictureOf({257, 33});
    const Chain chain = chainOf({"+logo=picture:blurred", "logo.file=given:logo", "+both=combine:source",
                                 "both.with=logo", "both.operation=xor"});
    for (const Size size : {Size{40, 70}, {40, 70}, {513, 66}, {257, 33}}) {
        const cv::Mat logo = pictureOf(size, cv::theRNG().next());
        const Pictures pictures{{{"given:logo", std::make_shared<Picture>(Picture{pooled(logo)})}}};
        const Output output = engine().process(
            {.frame = pooled(frame), .wanted = {chain, {"logo", "both"}}, .pictures = &pictures});
        EXPECT_TRUE(sameImage(pixelsOf(output.views.at(0).image), logo));
        EXPECT_TRUE(sameImage(pixelsOf(output.views.at(1).image) ^ frame, expectedResize(logo, frame.size()),
                              resizeTolerance));
        EXPECT_EQ(output.reportOf("blur"), nullptr);
    }
    const Output without = feed(frame, chain, {"logo"});
    ASSERT_NE(without.firstRefusal(), nullptr);
    EXPECT_THAT(without.firstRefusal()->status.reason, testing::HasSubstr("set_picture"));
}

TEST_P(Shapes, ASecondInputIsWarpedSoThatBothShowTheSamePlace)
{
    const cv::Mat frame = pictureOf({200, 120});
    const Chain warp = chainOf({"+w=warp", "w.corners=0.2,0.1 0.9,0.3 0.8,0.9 0.1,0.7"});
    const Output onWarp = feed(
        frame, chainOf({"+both=combine:w", "both.with=source", "both.operation=difference"}, warp), {"both"});
    EXPECT_EQ(cv::norm(pixelsOf(onWarp.views.at(0).image)), 0);

    // The other way round, the warp covers only what lies within its corners.
    const cv::Mat white(120, 200, CV_8UC3, cv::Scalar::all(255));
    const Output onSource = feed(white, chainOf({"+both=combine:source", "both.with=w"}, warp), {"both"});
    const cv::Mat covered = expectedGrey(pixelsOf(onSource.views.at(0).image));
    const std::vector<cv::Point2f> outline{{40, 12}, {180, 36}, {160, 108}, {20, 84}};
    for (int i = 0; i < covered.rows * covered.cols; ++i) {
        const cv::Point at(i % covered.cols, i / covered.cols);
        if (const double inside =
                cv::pointPolygonTest(outline, cv::Point2f(at) + cv::Point2f(0.5, 0.5), true);
            std::abs(inside) > 0.1) {
            ASSERT_EQ(covered.at<std::uint8_t>(at), inside > 0 ? 255 : 0) << at;
        }
    }
}

TEST_P(Shapes, AModelStartsAgainWhenItsInputChangesSize)
{
    const cv::Mat frame = pictureOf({80, 60});
    Chain chain = chainOf({"+r=resize", "+m=motion:r", "m.method=gmg", "+f=flow:r"});
    for (const char* size : {"r.size=0.5", "r.size=2", "r.size=7x90"}) {
        chain = chainOf({size}, chain);
        feed(frame, chain, {"m", "f"});
        const Output output = engine().process(
            {.frame = pooled(frame), .wanted = {chain, {"r", "m", "f"}}, .probe = Point{79, 59}});
        EXPECT_EQ(output.reportOf("m")->status.framesLearnt, 2) << size;
        EXPECT_EQ(output.find("f")->layout.size(), output.find("r")->layout.size());
    }
}

INSTANTIATE_TEST_SUITE_P(On, Shapes, testing::ValuesIn(everyVectorWidth()), EveryEngine::nameOf);

TEST(Geometries, APlaceIsFoundInEveryViewOfTheFrame)
{
    const Chain chain = chainOf({"+w=warp", "w.corners=0.25,0.5 0.75,0.5 0.75,1 0.25,1", "w.size=40x10 mm",
                                 "+r=resize:w", "r.size=2"});
    const Geometry source = chain.geometryOf("source", {200, 100}, nullptr);
    const Geometry resized = chain.geometryOf("r", {200, 100}, nullptr);
    EXPECT_EQ(resized.size, (Size{400, 100}));
    EXPECT_EQ(resized.realSize, (RealSize{40, 10, "mm"}));
    EXPECT_EQ(resized.pixelIn(source, {0, 0}), (Point{50, 50}));
    EXPECT_EQ(resized.pixelIn(source, {399, 99}), (Point{149, 99}));
    EXPECT_EQ(source.pixelIn(resized, {49, 70}), std::nullopt);
}

TEST(Geometries, SizesAndCornersAreReadAsPeopleTypeThem)
{
    const Chain chain = chainOf({"+r=resize", "+w=warp"});
    for (const auto& [key, typed, meant] : std::vector<std::array<std::string, 3>>{
             {"r.size", " 640 X 480 px", "640x480"},
             {"r.size", "640×480", "640x480"},
             {"r.size", "640, 480", "640x480"},
             {"r.size", "0,25", "0.25"},
             {"r.size", "50 %", "0.5"},
             {"w.size", "297*210MM", "297x210 mm"},
             {"w.size", "8,5 x 11 in", "8.5x11 in"},
             {"w.size", "Auto", "auto"},
             {"w.corners", "[(0, 0), (1, 0.2), (1, 1), (0, 1)]", "0,0 1,0.2 1,1 0,1"}})
        EXPECT_EQ(withSetting(chain, key, typed).text(key), meant);
    for (const auto& [key, typed, cause] :
         std::vector<std::array<std::string, 3>>{{"r.size", "640", "neither"},
                                                 {"r.size", "9000x10", "from 1 to 8192"},
                                                 {"r.size", "1,280x720", "1,280"},
                                                 {"r.size", "10x10 mm", "Only a warp"},
                                                 {"w.size", "3x4 yards", "none of the units"},
                                                 {"w.size", "0x4 mm", "not a length"},
                                                 {"w.corners", "0,0 0,1 1,1 1,0", "anticlockwise"},
                                                 {"w.corners", "0,0 1,0 0,1 1,1", "cross"},
                                                 {"w.corners", "0,0 1,0 1,1", "3 corners"},
                                                 {"w.corners", "0,0 640,0 640,480 0,480", "not pixels"}}) {
        EXPECT_THAT([&] { withSetting(chain, key, typed); },
                    testing::ThrowsMessage<UsageError>(testing::HasSubstr(cause)))
            << typed;
    }
}

} // namespace
} // namespace kernelcam::test
