#include "chain/preset.h"
#include "filming.h"
#include "support/test_data.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <numbers>
#include <opencv2/imgcodecs.hpp>

namespace kernelcam::test {
namespace {

class Measuring : public Filming {
protected:
    static cv::Mat filled(cv::Size size, const std::vector<cv::Point2f>& corners)
    {
        cv::Mat_<std::uint8_t> mask(size);
        mask.forEach([&](std::uint8_t& pixel, const int* at) {
            pixel = cv::pointPolygonTest(corners, cv::Point(at[1], at[0]), false) >= 0 ? 255 : 0;
        });
        return mask;
    }

    static std::vector<cv::Point2f> cornersOf(const cv::RotatedRect& box)
    {
        std::vector<cv::Point2f> corners(4);
        box.points(corners.data());
        return corners;
    }

    static std::string refusalOf(const std::vector<std::string>& words)
    try {
        chainOf(words);
        return "";
    } catch (const UsageError& error) {
        return error.what();
    }
};

TEST(Scale, MayBePastedWithATypographicSpace)
{
    for (const std::string space : {"\u00A0", "\u2009", "\u202F"})
        EXPECT_EQ(chainOf({"+b=blobs", "b.scale=0.25" + space + "mm"}),
                  chainOf({"+b=blobs", "b.scale=0.25 mm"}));
}

TEST_P(Measuring, APartIsMeasuredWithinOnePercentAtAnyAngle)
{
    for (int angle = 0; angle < 180; angle += 13) {
        const cv::Mat mask =
            filled({400, 400}, cornersOf({{200.3F, 199.6F}, {300, 120}, static_cast<float>(angle)}));
        const Table table = tableAt(0, mask, chainOf({"+b=blobs", "b.scale=0.25 mm"}), "b");
        EXPECT_NEAR(cellOf(table, 0, "length"), 75, 0.75) << angle;
        EXPECT_NEAR(cellOf(table, 0, "breadth"), 30, 0.3) << angle;
        EXPECT_NEAR(cellOf(table, 0, "area"), 75 * 30, 22) << angle;
        EXPECT_NEAR(cellOf(table, 0, "perimeter"), 210, 10) << angle;
        EXPECT_EQ(table.words, std::vector<std::string>{"mm"});
    }
}

TEST_P(Measuring, AWarpWithARealSizeMeasuresASheetSeenAtASlant)
{
    const std::vector<cv::Point2f> sheet{{0, 0}, {297, 0}, {297, 210}, {0, 210}};
    const std::vector<cv::Point2f> seen{{199.5, 59.5}, {799.5, 119.5}, {949.5, 539.5}, {49.5, 569.5}};
    std::vector<cv::Point2f> part;
    cv::perspectiveTransform(cornersOf({{150, 120}, {85.6F, 54}, 25}), part,
                             cv::getPerspectiveTransform(sheet, seen));
    const Chain chain = chainOf({"+w=warp", "w.corners=0.2,0.1 0.8,0.2 0.95,0.9 0.05,0.95",
                                 "w.size=297x210 mm", "+t=threshold:w", "t.level=127", "+b=blobs:t"});
    const Table table = tableAt(0, filled({1000, 600}, part), chain, "b");
    EXPECT_NEAR(cellOf(table, 0, "length"), 85.6, 0.856);
    EXPECT_NEAR(cellOf(table, 0, "breadth"), 54, 0.54);
}

TEST_P(Measuring, ShapesAreToldApartAtAnyAngle)
{
    for (const double radius : {22, 60}) {
        for (int angle = 0; angle < 120; angle += 7) {
            for (const int sides : {3, 4, 5, 64}) {
                std::vector<cv::Point2f> corners;
                for (int corner = 0; corner < sides; ++corner) {
                    const double turn = std::numbers::pi * (2.0 * corner / sides + angle / 180.0);
                    corners.emplace_back(70.2 + radius * std::cos(turn), 69.7 + radius * std::sin(turn));
                }
                SCOPED_TRACE(fmt::format("{} sides of radius {} at {}", sides, radius, angle));
                const cv::Mat mask = filled({140, 140}, corners);
                const Table table = tableAt(0, mask, chainOf({"+b=blobs"}), "b");
                ASSERT_EQ(std::min(cellOf(table, 0, "corners"), 6.0), std::min(sides, 6));
                EXPECT_NEAR(cellOf(table, 0, "circularity"),
                            std::numbers::pi / sides / std::tan(std::numbers::pi / sides), 0.1);
                EXPECT_EQ(tableAt(0, mask, chainOf({"+b=blobs", "b.corners=4..4"}), "b").rowCount(),
                          sides == 4 ? 1 : 0);
            }
        }
    }
}

TEST_P(Measuring, DiscsThatTouchAreParted)
{
    const std::vector<cv::Point2d> centres{{30, 30}, {66, 33}, {47, 62}, {150, 50}};
    const Table table =
        tableAt(0, discs({200, 100}, centres, 20), chainOf({"+b=blobs", "b.split=true"}), "b");
    ASSERT_EQ(table.rowCount(), centres.size());
    for (std::size_t row = 0; row < centres.size(); ++row)
        EXPECT_TRUE(std::ranges::any_of(
            centres, [&](cv::Point2d centre) { return cv::norm(centre - placeOf(table, row)) < 2; }));
    const cv::Mat bar = filled({200, 100}, cornersOf({{100, 50}, {150, 20}, 17}));
    EXPECT_EQ(tableAt(0, bar, chainOf({"+b=blobs", "b.split=true"}), "b").rowCount(), 1);
}

TEST_P(Measuring, ThePhotographOfCoinsHas24)
{
    SKIP_WITHOUT_PHOTOGRAPHS();
    const Chain chain = chainOf({"+t=threshold:grey", "t.level=162", "+dark=levels:t", "dark.invert=true",
                                 "+b=blobs:dark", "b.split=true", "b.area=100.."});
    EXPECT_EQ(
        tableAt(0, cv::imread(photographs / "../../opencv4/html/water_coins.jpg"), chain, "b").rowCount(),
        24);
}

// The picture's edge cuts a green sweet and a brown one. Red ones touch a blue one and a brown one, and the
// shaded side of an orange one is red.
TEST_P(Measuring, ThePhotographOfSweetsIsCountedByColour)
{
    SKIP_WITHOUT_PHOTOGRAPHS();
    struct Sweets {
        std::string hue;
        std::string value;
        std::size_t count;
        std::string area = "400..";
    };
    for (const auto& [hue, value, count, area] : std::vector<Sweets>{{"170..1", "150..", 4, "1000.."},
                                                                     {"3..22", "150..", 2},
                                                                     {"45..85", "150..", 3},
                                                                     {"95..130", "150..", 3},
                                                                     {"0..179", "..110", 2},
                                                                     {"0..179", "0..255", 14}}) {
        const Chain chain =
            chainOf({"+r=range:source", "r.hue=" + hue, "r.saturation=110..", "r.value=" + value,
                     "+c=morphology:r", "c.operation=close", "c.shape=disc", "c.size=7", "+b=blobs:c",
                     "b.split=true", "b.area=" + area});
        EXPECT_EQ(tableAt(0, cv::imread(photographs / "smarties.png"), chain, "b").rowCount(), count)
            << hue << ' ' << value;
    }
}

TEST_P(Measuring, OutlinesAreTracedOnlyForATableThatIsRead)
{
    const TestFrame frame({64, 48, PixelFormat::Grey}, 1);
    const Chain chain = chainOf({"+t=threshold:source", "+b=blobs:t"});
    const auto perimeterWith = [&](const Views& views) {
        const Output output =
            engine().process({.frame = frame.borrowed(), .wanted = {chain, views}, .wantsEveryTable = false});
        return cellOf(*output.tableOf("b"), 0, "perimeter");
    };
    EXPECT_EQ(perimeterWith({"b"}), 0);
    EXPECT_GT(perimeterWith({"b", "b.table"}), 3);
}

TEST_P(Measuring, AGateCountsEachWayAndSomeoneWhoLingersOnce)
{
    const Chain chain =
        chainOf({"+b=blobs", "+z=zones:b", "z.zones=gate: 0.5,0.8 0.5,0; yard: 0.6,0 1,0 1,0.3 0.6,0.3"});
    Table table;
    for (int frame = 0; frame < 100; ++frame) {
        const double lingering = frame < 20   ? 40 + 3 * frame
                                 : frame < 80 ? 100 + 3 * std::sin(frame)
                                              : 100 + 3 * (frame - 80);
        table =
            tableAt(frame / 25.0,
                    discs({200, 200}, {{lingering, 30}, {190 - 1.8 * frame, 90}, {10 + 1.8 * frame, 185}}, 9),
                    chain, "z");
    }
    EXPECT_THAT(table.words, testing::ElementsAre("gate", "yard"));
    EXPECT_EQ(cellOf(table, 0, "entered"), 1);
    EXPECT_EQ(cellOf(table, 0, "exited"), 1);
    EXPECT_EQ(cellOf(table, 1, "entered"), 1);
    EXPECT_EQ(cellOf(table, 1, "count"), 1);
}

TEST_P(Measuring, EachOf600ZonesHasItsCountAndItsCover)
{
    std::string zones;
    cv::Mat mask = cv::Mat::zeros(200, 300, CV_8U);
    for (int zone = 0; zone < 600; ++zone) {
        const cv::Point at(zone % 30, zone / 30);
        zones += fmt::format("P{0}: {1},{2} {3},{2} {3},{4} {1},{4};", zone, at.x / 30.0, at.y / 20.0,
                             (at.x + 1) / 30.0, (at.y + 1) / 20.0);
        mask(cv::Rect(10 * at.x + 1, 10 * at.y + 1, zone % 7, 5)) = 255;
    }
    const std::string typed = fmt::format(
        "[b]\r\nfilter = 'blobs'\r\n[z]\r\nfilter = 'zones'\r\ninput = 'b'\r\nzones = '{}'\r\n", zones);
    const Table table = tableAt(0, mask, parsePreset(typed, "typed").chain, "z");
    ASSERT_EQ(table.rowCount(), 600);
    for (int zone = 0; zone < 600; ++zone) {
        ASSERT_EQ(cellOf(table, zone, "count"), zone % 7 > 0 ? 1 : 0) << zone;
        ASSERT_NEAR(cellOf(table, zone, "cover"), zone % 7 * 0.05, 1e-9) << zone;
    }
}

TEST_P(Measuring, LinesEqualOpenCvsHoughLines)
{
    SKIP_WITHOUT_PHOTOGRAPHS();
    cv::Mat edges;
    cv::Canny(cv::imread(photographs / "sudoku.png", cv::IMREAD_GRAYSCALE), edges, 50, 150);
    for (const auto& [part, votes] :
         {std::pair(cv::Rect({}, edges.size()), 150), {{30, 50, 131, 77}, 30}, {{70, 60, 1, 90}, 2}}) {
        std::vector<cv::Vec2f> expected;
        cv::HoughLines(edges(part).clone(), expected, 1, CV_PI / 180, votes);
        const Table table =
            tableAt(0, edges(part),
                    chainOf({"+l=lines:grey", fmt::format("l.votes={}", votes), "l.count=10000"}), "l");
        ASSERT_EQ(table.rowCount(), expected.size()) << part;
        for (std::size_t row = 0; row < expected.size(); ++row) {
            EXPECT_EQ(cellOf(table, row, "rho"), expected[row][0]);
            EXPECT_NEAR(cellOf(table, row, "theta"), expected[row][1], 1e-5);
        }
    }
}

TEST_P(Measuring, WhatCannotBeMeantIsRefusedByName)
{
    EXPECT_THAT(refusalOf({"+b=blobs", "b.scale=3 kg"}), testing::HasSubstr("kg"));
    EXPECT_THAT(refusalOf({"+b=blobs", "+z=zones:b", "z.zones=bow: 0,0 1,1 1,0 0,1"}),
                testing::AllOf(testing::HasSubstr("bow"), testing::HasSubstr("cross")));
    EXPECT_THAT(refusalOf({"+w=warp", "w.corners=0,0 0.5,0 1,0 0,1"}), testing::HasSubstr("line"));
}

INSTANTIATE_TEST_SUITE_P(On, Measuring, testing::ValuesIn(everyVectorWidth()), EveryEngine::nameOf);

} // namespace
} // namespace kernelcam::test
