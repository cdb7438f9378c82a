#include "every_engine.h"
#include "oracle.h"
#include "support/pixels.h"

#include <gmock/gmock.h>
#include <opencv2/imgproc.hpp>

namespace kernelcam::test {
namespace {

using BlobRows = std::vector<std::vector<double>>;

class Blobs : public EveryEngine {
protected:
    // The named columns of each row.
    static BlobRows rowsOf(const Table& table, const Views& columns)
    {
        BlobRows rows(table.rowCount());
        for (std::size_t row = 0; row < rows.size(); ++row) {
            for (const std::string& column : columns)
                rows[row].push_back(cellOf(table, row, column));
        }
        return rows;
    }

    BlobRows track(const std::vector<cv::Rect>& boxes, double time, Continuity continuity = Continuity::Next)
    {
        cv::Mat mask = cv::Mat::zeros(120, 400, CV_8U);
        for (const cv::Rect& box : boxes)
            mask(box) = 255;
        const Output output = engine().process({.frame = pooled(mask),
                                                .wanted = {chainOf({"+b=blobs"}), {"b.table"}},
                                                .continuity = continuity,
                                                .time = time});
        BlobRows rows = rowsOf(*output.tableOf("b"), {"id", "left", "speed"});
        for (auto& row : rows)
            row.back() = std::round(1000 * row.back()) / 1000;
        return rows;
    }
};

TEST_P(Blobs, EqualOpenCvsComponentsWithinTheirLimits)
{
    const Chain chain = chainOf({"+b=blobs", "b.area=2..900", "b.aspect=0.4..3", "b.fill=30..100"});
    for (const auto [width, height] : awkwardSizes) {
        for (const int level : {100, 150, 200}) {
            // Only 255 is the foreground, so the shadows of 127 must count for nothing.
            const cv::Mat mask =
                (expectedGrey(TestFrame({width, height}, level).expectedSource()) > level) | 127;
            cv::Mat labels;
            cv::Mat_<int> stats;
            cv::Mat_<double> centres;
            cv::connectedComponentsWithStats(mask == 255, labels, stats, centres);
            BlobRows expected;
            std::vector<uchar> isKept(stats.rows);
            for (int i = 1; i < stats.rows; ++i) {
                const auto [left, top, across, down, area] =
                    std::to_array({stats(i, 0), stats(i, 1), stats(i, 2), stats(i, 3), stats(i, 4)});
                if (area < 2 || area > 900 || 5 * across < 2 * down || across > 3 * down ||
                    10 * area < 3 * across * down)
                    continue;
                expected.push_back({1.0 * left, 1.0 * top, 1.0 * across, 1.0 * down, 1.0 * area,
                                    centres(i, 0), centres(i, 1)});
                isKept[i] = 255;
            }

            cv::Mat kept(mask.size(), CV_8U);
            std::transform(labels.begin<int>(), labels.end<int>(), kept.data,
                           [&](int label) { return isKept[label]; });

            const Output output = feed(mask, chain, {"b.mask", "b.table"}, Continuity::Fresh);
            BlobRows found =
                rowsOf(*output.tableOf("b"), {"left", "top", "width", "height", "area", "x", "y"});
            std::ranges::sort(found);
            std::ranges::sort(expected);
            EXPECT_EQ(found, expected) << width << "x" << height << " over " << level;
            EXPECT_TRUE(sameImage(pixelsOf(output.views[0].image), kept));
        }
    }
}

TEST_P(Blobs, AreDrawnAsBoxesOverAnotherView)
{
    cv::Mat mask = cv::Mat::zeros(40, 70, CV_8U);
    mask(cv::Rect(20, 10, 21, 11)) = 255;
    cv::Mat expected;
    cv::cvtColor(~mask, expected, cv::COLOR_GRAY2BGR);
    const cv::Scalar green(32, 200, 0);
    cv::rectangle(expected, cv::Rect(19, 9, 23, 13), green);
    cv::drawMarker(expected, {30, 15}, green, cv::MARKER_CROSS, 6);
    const Output output = process(
        pooled(mask), chainOf({"+dark=levels", "dark.invert=true", "+b=blobs", "b.over=dark"}), {"b"});
    EXPECT_TRUE(sameImage(pixelsOf(output.views[0].image), expected));
}

TEST_P(Blobs, KeepTheirIdsAsTheyPassHideAndAreRetuned)
{
    const auto scene = [](int step) {
        return std::vector<cv::Rect>{{10 + 20 * step, 40, 10, 10}, {300 - 30 * step, 55, 10, 10}};
    };
    EXPECT_EQ(track(scene(0), 0, Continuity::Fresh), (BlobRows{{1, 10, 0}, {2, 300, 0}}));
    for (int step = 1; step < 9; ++step) {
        const BlobRows expected{{1, 10.0 + 20 * step, 160}, {2, 300.0 - 30 * step, 240}};
        if (step == 3) {
            EXPECT_EQ(track({scene(step)[0]}, step / 8.0), BlobRows{expected[0]});
            continue;
        }
        EXPECT_EQ(track(scene(step), step / 8.0), expected) << step;
        EXPECT_EQ(track(scene(step), step / 8.0, Continuity::Repeat), expected) << step;
    }
    track({}, 1.25);
    EXPECT_EQ(track({scene(8)[0]}, 3), (BlobRows{{3, 170, 0}}));
}

TEST_P(Blobs, PastTheLimitTheLargestAreKeptAndTheStatusSaysSo)
{
    cv::Mat dots = cv::Mat::zeros(450, 400, CV_8U);
    for (int i = 0; i < 150 * 100; ++i)
        dots(cv::Rect(i % 100 * 4, i / 100 * 3, i % 3 == 0 ? 1 : 2, 1)) = 255;
    const Output output = feed(dots, chainOf({"+b=blobs"}), {"b.table"});
    EXPECT_EQ(rowsOf(*output.tableOf("b"), {"area"}), BlobRows(10000, {2}));
    EXPECT_EQ(output.tableOf("b")->omitted, 5000);
    EXPECT_EQ(output.reportOf("b")->status.state, StepState::Limited);
    EXPECT_THAT(output.reportOf("b")->status.reason, testing::HasSubstr("10000 largest"));
    EXPECT_EQ(feed(dots(cv::Rect(0, 0, 400, 3)), chainOf({"+b=blobs"}), {"b.table"}).tableOf("b")->rowCount(),
              100);
}

INSTANTIATE_TEST_SUITE_P(On, Blobs, testing::ValuesIn(everyVectorWidth()), EveryEngine::nameOf);

} // namespace
} // namespace kernelcam::test
