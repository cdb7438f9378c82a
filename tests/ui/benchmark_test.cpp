#include "look/theme.h"
#include "window_support/driven_window.h"

#include <QDialog>

#include <sys/wait.h>

namespace kernelcam::test {
namespace {

class Benchmarking : public Sandbox {};

TEST_F(Benchmarking, TheWindowChartsEachSizeWhileThePictureWaitsAndStopsWhenClosed)
{
    DrivenWindow driven("scene:demo --mode 64x48");
    const auto isFrozen = [&] { return driven.studio().pipeline().sourceStatus().paused; };
    driven.shown();
    driven.press(Qt::Key_B);
    EXPECT_TRUE(isFrozen());

    const auto& chart = driven.find<QWidget>("benchChart");
    EXPECT_TRUE(driven.until([&] { return chart.accessibleDescription().contains("opencv at 640x480: "); }));
    EXPECT_THAT(driven.says("benchVerdict"), HasSubstr("Checking and timing"));
    // OpenCV's mark may cover the CPU's first one, if their times are close.
    EXPECT_TRUE(driven.until([&] {
        QImage drawn = driven.find<QWidget>("benchChart").grab().toImage();
        return cv::countNonZero(cv::Mat(drawn.height(), drawn.width(), CV_32S, drawn.bits()) ==
                                static_cast<int>(colours::caution.rgb())) > 10;
    })) << "The CPU's mark is missing.";

    driven.find<QDialog>("benchDialog").close();
    EXPECT_FALSE(isFrozen());
    EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1) << "The benchmark is still running.";
}

} // namespace
} // namespace kernelcam::test
