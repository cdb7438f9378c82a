#include "core/explanation.h"
#include "every_engine.h"
#include "filters/median/median.h"
#include "oracle.h"
#include "support/pixels.h"

#include <opencv2/imgproc.hpp>

namespace kernelcam::test {
namespace {

using MedianFilter = EveryEngine;

TEST_P(MedianFilter, EqualsOpenCvAndExplainsItsCorner)
{
    for (const Size size : awkwardSizes) {
        const TestFrame frame({size.width, size.height}, size.width);
        for (const int radius : {1, 2}) {
            const Settings settings = settingsOf({"median.radius=" + std::to_string(radius)});
            const Output output = process(frame.pooled(), settings, parseViews("median,grey"));
            cv::Mat expected;
            cv::medianBlur(expectedGrey(frame.expectedSource()), expected, 2 * radius + 1);
            EXPECT_TRUE(sameImage(pixelsOf(output.views[0].image), expected));

            const Probe corner{
                settings, {0, 0}, size, [&](const View& view) -> ImageView { return *output.find(view); }};
            EXPECT_EQ(medianFilter().explain(corner).lines.back(),
                      "→ " + std::to_string(expected.at<std::uint8_t>(0, 0)));
        }
    }
}

INSTANTIATE_TEST_SUITE_P(On, MedianFilter, testing::ValuesIn(everyVectorWidth()), EveryEngine::nameOf);

} // namespace
} // namespace kernelcam::test
