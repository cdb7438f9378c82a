#include "chain/preset_store.h"
#include "filming.h"

namespace kernelcam::test {
namespace {

// A walker crosses a patterned room in frames 70 to 109, and something befalls the camera from frame 60 on.
class FalseEvents : public Filming {
protected:
    static cv::Mat room()
    {
        cv::Mat tiles(15, 20, CV_8UC3);
        cv::RNG(2).fill(tiles, cv::RNG::UNIFORM, 40, 160);
        cv::resize(tiles, tiles, {240, 180}, 0, 0, cv::INTER_NEAREST);
        return tiles;
    }

    void expectOnlyTheWalker(const std::function<cv::Point(int)>& shiftAt,
                             const std::function<void(int, cv::Mat&)>& relight)
    {
        const Chain chain = builtInPreset("people").chain;
        cv::RNG random(3);
        int found = 0;
        for (int frame = 0; frame < 130; ++frame) {
            cv::Mat world = room();
            const cv::Rect walker(30 + 4 * (frame - 70), 70, 18, 40);
            const bool isWalking = frame >= 70 && frame < 110;
            if (isWalking)
                world(walker) = cv::Scalar(235, 250, 245);
            const cv::Point corner = cv::Point(20, 20) + (frame >= 60 ? shiftAt(frame) : cv::Point());
            cv::Mat picture = world(cv::Rect(corner, cv::Size(200, 140))).clone();
            relight(frame, picture);
            cv::Mat noise(picture.size(), picture.type());
            random.fill(noise, cv::RNG::UNIFORM, 0, 4);
            const Table table = tableAt(frame / 25.0, picture + noise, chain, "people");
            for (std::size_t row = 0; row < table.rowCount(); ++row, ++found)
                ASSERT_TRUE(isWalking && walker.contains(cv::Point(placeOf(table, row)) + corner))
                    << frame << ": " << placeOf(table, row);
        }
        EXPECT_EQ(found, 40);
    }

    static cv::Point still(int /*frame*/) { return {}; }
    static void evenLight(int /*frame*/, cv::Mat& /*picture*/) {}
};

TEST_P(FalseEvents, AKnockGivesNone)
{
    expectOnlyTheWalker([](int) { return cv::Point(-7, 3); }, evenLight);
}

TEST_P(FalseEvents, ShakingGivesNone)
{
    expectOnlyTheWalker([](int frame) { return cv::Point(frame * 5 % 9 - 4, frame * 3 % 7 - 3); }, evenLight);
}

TEST_P(FalseEvents, AJumpInExposureGivesNone)
{
    for (const double gain : {0.6, 1.3})
        expectOnlyTheWalker(still,
                            [gain](int frame, cv::Mat& picture) { picture *= frame >= 60 ? gain : 1; });
}

TEST_P(FalseEvents, NightModeGivesNone)
{
    expectOnlyTheWalker(still, [](int frame, cv::Mat& picture) {
        if (frame >= 60)
            cv::transform(picture, picture, cv::Mat(3, 3, CV_32F, cv::Scalar(0.18)));
    });
}

TEST_P(FalseEvents, BlackFirstFramesGiveNone)
{
    for (const int count : {1, 12})
        expectOnlyTheWalker(still,
                            [count](int frame, cv::Mat& picture) { picture *= frame < count ? 0 : 1; });
}

TEST_P(FalseEvents, AThingThatFillsMostOfThePictureIsStillFound)
{
    const Chain chain = builtInPreset("people").chain;
    cv::Mat picture = room();
    for (int frame = 0; frame < 60; ++frame)
        tableAt(frame / 25.0, picture, chain, "people");
    picture.colRange(0, 200) = cv::Scalar(235, 250, 245);
    EXPECT_NEAR(cellOf(tableAt(2.4, picture, chain, "people"), 0, "area"), 200 * 180, 400);
}

TEST_P(FalseEvents, AThingInTheFirstFrameLeavesNoGhostAndIsFoundThereLater)
{
    const Chain chain = builtInPreset("people").chain;
    for (int frame = 0; frame < 80; ++frame) {
        cv::Mat picture = room();
        const cv::Point2d place(120 + 80 * std::sin(frame / 6.0), 90);
        drawDisc(picture, place, 13, {30, 30, 240});
        const Table table = tableAt(frame / 25.0, picture, chain, "people");
        ASSERT_EQ(table.rowCount(), frame < 5 ? 0 : 1) << frame;
        ASSERT_TRUE(frame < 5 || cv::norm(placeOf(table, 0) - place) < 4) << frame;
    }
}

INSTANTIATE_TEST_SUITE_P(On, FalseEvents, testing::ValuesIn(everyVectorWidth()), EveryEngine::nameOf);

} // namespace
} // namespace kernelcam::test
