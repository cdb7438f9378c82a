#include "source/scene/poster.h"
#include "window_support/driven_window.h"
#include <QPushButton>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

namespace kernelcam::test {

namespace {

class Finding : public Sandbox {
protected:
    static bool hasFound(const Result& result)
    {
        const auto table = result.output.tableOf("object");
        return table != nullptr && table->rowCount() == 1;
    }
};

TEST_F(Finding, TheWorkspaceOutlinesThePosterWhereItTrulyIs)
{
    DrivenWindow driven("scene:match --mode 640x480");
    driven.visit("Match");
    const SharedResult result = driven.shown(hasFound);
    const auto truth = Poster({640, 480}).cornersAt(static_cast<std::int64_t>(result->frame.number));
    const std::vector<double>& row = result->output.tableOf("object")->values;
    for (std::size_t i = 0; i < truth.size(); ++i)
        EXPECT_LT(cv::norm(cv::Point2d(row[1 + 2 * i], row[2 + 2 * i]) - cv::Point2d(truth[i])), 2);
}

TEST_F(Finding, ABoxThatIsDraggedOnTheFrozenPictureBecomesTheReference)
{
    DrivenWindow driven("scene:match --mode 640x480 --preset match --set object.reference=");
    driven.shown();
    driven.settle();
    QTest::mouseClick(&driven.find<QPushButton>("object.reference"), Qt::LeftButton);
    EXPECT_TRUE(driven.until([&] { return driven.studio().player().status().paused; }));
    driven.settle();
    const auto cornersIn = [](const Result& result) {
        const auto corners = Poster({640, 480}).cornersAt(static_cast<std::int64_t>(result.frame.number));
        return std::vector<cv::Point2f>(corners.begin(), corners.end());
    };
    const std::vector<cv::Point2f> whenFrozen = cornersIn(*driven.shown());
    driven.dragPicture(driven.pointOf(0, {200, 150}), driven.pointOf(0, {230, 330}));
    EXPECT_TRUE(driven.comesToSay("notice", "too small"));
    ASSERT_EQ(driven.grid().shown().tiles.at(3).view, "object.pairs");
    driven.dragPicture(driven.pointOf(3, {200, 150}), driven.pointOf(3, {440, 330}));
    EXPECT_TRUE(driven.comesToSay("notice", "Use one of the other tiles"));
    EXPECT_EQ(driven.chain().text("object.reference"), "");
    driven.dragPicture(driven.pointOf(0, {200, 150}), driven.pointOf(0, {440, 330}));
    EXPECT_NEAR(cv::imread(driven.chain().text("object.reference")).cols, 240, 4);

    // The picture plays on, so the box's first corner has moved with the poster by the time that it is found.
    const SharedResult found = driven.shown(hasFound);
    std::vector<cv::Point2f> corner{{200, 150}};
    cv::perspectiveTransform(corner, corner, cv::getPerspectiveTransform(whenFrozen, cornersIn(*found)));
    EXPECT_NEAR(found->output.tableOf("object")->values[1], corner[0].x, 10);
    EXPECT_TRUE(driven.until([&] { return !driven.studio().player().status().paused; }));
}

} // namespace

} // namespace kernelcam::test
