#include "base/file_reading.h"
#include "every_engine.h"
#include "filters/person/model_file.h"
#include "filters/person/network.h"
#include "oracle.h"
#include "support/chains.h"
#include "support/pixels.h"
#include "support/test_data.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

namespace kernelcam::test {
namespace {

std::string modelFile()
{
    return testData("models/selfie_segmentation_landscape.tflite").string();
}

class Person : public EveryEngine {
protected:
    cv::Mat viewOf(const cv::Mat& frame, const std::string& view, const std::string& setting = "me.layer=1",
                   Continuity continuity = Continuity::Fresh)
    {
        const Output output =
            feed(frame, chainOf({"+me=person", "me.model=" + modelFile(), setting}), {view}, continuity);
        EXPECT_EQ(output.firstRefusal(), nullptr) << output.firstRefusal()->status.reason;
        return pixelsOf(output.views[0].image);
    }

    static cv::Mat player() { return cv::imread(testData("models/input.png").string()); }
};

TEST_P(Person, TheRawMaskIsTheReferencesWhicheverLayerIsKept)
{
    SKIP_WITHOUT_TEST_DATA();
    cv::Mat expected;
    cv::imread(testData("models/output.png").string(), cv::IMREAD_UNCHANGED)
        .convertTo(expected, CV_8U, 1 / 257.0);
    for (const int layer : {0, 7, 81})
        EXPECT_TRUE(sameImage(viewOf(player(), "me.raw", fmt::format("me.layer={}", layer)), expected, 1))
            << layer;
    cv::Mat large;
    cv::resize(player(), large, {}, 4, 4, cv::INTER_NEAREST);
    cv::resize(expected, expected, {}, 4, 4);
    EXPECT_TRUE(sameImage(viewOf(large, "me.raw"), expected, 2));
}

// Returns the model's reference output, enlarged and cut at one half.
cv::Mat playersOutline()
{
    cv::Mat chances;
    cv::resize(cv::imread(testData("models/output.png").string(), cv::IMREAD_GRAYSCALE), chances,
               {1024, 576});
    return chances > 128;
}

TEST_P(Person, TheRefinedMaskIsNearerToAKnownOutlineThanTheRawOne)
{
    SKIP_WITHOUT_TEST_DATA();
    const cv::Mat truth = playersOutline();
    cv::Mat front;
    cv::resize(player(), front, truth.size());
    cv::Mat frame(truth.size(), CV_8UC3, cv::Scalar(170, 200, 190));
    front.copyTo(frame, truth);
    const auto wrongIn = [&](const char* view) {
        return cv::countNonZero((viewOf(frame, view) > 127) != truth);
    };
    EXPECT_LT(wrongIn("me"), 0.9 * wrongIn("me.raw"));
}

TEST_P(Person, OnBusyBackgroundsTheRefinedMaskIsNoWorseThanTheRawOne)
{
    SKIP_WITHOUT_TEST_DATA();
    SKIP_WITHOUT_PHOTOGRAPHS();
    const cv::Mat truth = playersOutline();
    cv::Mat front;
    cv::resize(player(), front, truth.size());
    std::map<std::string, int> wrong;
    for (const char* name :
         {"building.jpg", "home.jpg", "aloeL.jpg", "leuvenA.jpg", "board.jpg", "starry_night.jpg"}) {
        cv::Mat frame;
        cv::resize(cv::imread(photographs / name), frame, truth.size());
        front.copyTo(frame, truth);
        for (const char* view : {"me", "me.raw"})
            wrong[view] += cv::countNonZero((viewOf(frame, view) > 127) != truth);
    }
    EXPECT_LE(wrong["me"], wrong["me.raw"]);
}

TEST_P(Person, NoiseMovesTheEdgeLessAndAJumpLeavesNoTrail)
{
    SKIP_WITHOUT_TEST_DATA();
    const auto flickerAt = [&](const std::string& steadiness) {
        cv::RNG random(3);
        cv::Mat last;
        double flicker = 0;
        for (int number = 0; number < 6; ++number) {
            cv::Mat noise(player().size(), CV_16SC3);
            random.fill(noise, cv::RNG::NORMAL, 0, 2);
            cv::Mat frame;
            cv::add(player(), noise, frame, cv::noArray(), CV_8U);
            const cv::Mat mask =
                viewOf(frame, "me", steadiness, number == 0 ? Continuity::Fresh : Continuity::Next);
            EXPECT_TRUE(sameImage(viewOf(frame, "me", steadiness, Continuity::Repeat), mask));
            flicker += number == 0 ? 0 : cv::norm(mask, last, cv::NORM_L1);
            last = mask;
        }
        return flicker;
    };
    EXPECT_LT(flickerAt("me.steadiness=0.8"), 0.6 * flickerAt("me.steadiness=0"));
    cv::Mat mirrored;
    cv::flip(player(), mirrored, 1);
    const cv::Mat after = viewOf(mirrored, "me", "me.steadiness=0.8", Continuity::Next);
    EXPECT_LT(cv::norm(after, viewOf(mirrored, "me"), cv::NORM_L1) / static_cast<double>(after.total()), 1);
}

TEST_P(Person, EveryLayerHasAMosaicAndATimeAndEverySizeAMask)
{
    SKIP_WITHOUT_TEST_DATA();
    const Output output = engine().process(
        {.frame = pooled(player()),
         .wanted = {chainOf({"+me=person", "me.model=" + modelFile(), "me.layer=81"}), {"me.layer"}},
         .wantsReadings = true});
    ASSERT_EQ(output.reportOf("me")->parts.size(), 81);
    EXPECT_TRUE(output.reportOf("me")->parts.back().isShown);
    EXPECT_TRUE(std::ranges::all_of(output.reportOf("me")->parts,
                                    [](const PartTime& part) { return part.ms >= 0 && part.ms < 6e4; }));
    EXPECT_GT(
        cv::norm(viewOf(player(), "me.layer", "me.layer=30"), pixelsOf(output.views[0].image), cv::NORM_INF),
        100);
    for (const Size size : awkwardSizes) {
        const cv::Mat wall(size.height, size.width, CV_8UC3, cv::Scalar::all(190));
        EXPECT_LT(cv::mean(viewOf(wall, "me"))[0], 25) << wall.size();
        EXPECT_EQ(viewOf(wall, "me.layer").size(), wall.size());
    }
}

INSTANTIATE_TEST_SUITE_P(On, Person, testing::ValuesIn(everyEngine()), EveryEngine::nameOf);

std::string refusalOf(const std::string& bytes)
try {
    readNetwork(bytes, "It");
    return "";
} catch (const Error& error) {
    return error.what();
}

TEST(PersonModel, AnotherOperatorIsNamedAndDamageIsRefusedOrHarmless)
{
    SKIP_WITHOUT_TEST_DATA();
    const std::string whole = readFile(modelFile(), maxModelBytes);
    EXPECT_EQ(refusalOf(whole), "");
    std::string other = whole;
    other.replace(other.find("Convolution2DTransposeBias"), 11, "MaxUnpool2D");
    EXPECT_THAT(refusalOf(other), testing::HasSubstr("'MaxUnpool2D2DTransposeBias'"));
    for (const std::size_t length : {std::size_t{0}, std::size_t{7}, whole.size() / 2, whole.size() - 40})
        EXPECT_THAT(refusalOf(whole.substr(0, length)), testing::HasSubstr("damaged")) << length;

    // The operators' codes are at the end of the file.
    int named = 0;
    for (std::size_t at = whole.size() - 400; at < whole.size(); ++at) {
        if (other = whole; other[at] == 19) {
            other[at] = 25;
            named += refusalOf(other).find("'SOFTMAX'") != std::string::npos ? 1 : 0;
        }
    }
    EXPECT_GT(named, 0);
}

} // namespace
} // namespace kernelcam::test
