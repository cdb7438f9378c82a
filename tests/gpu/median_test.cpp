#include "every_engine.h"
#include "oracle.h"
#include "support/pixels.h"

#include <opencv2/imgproc.hpp>

namespace kernelcam::test {
namespace {

using MedianFilter = EveryEngine;

TEST_P(MedianFilter, EqualsOpenCv)
{
    for (const Size size : awkwardSizes) {
        const TestFrame frame({size.width, size.height}, size.width);
        for (const int radius : {1, 2}) {
            const Chain chain =
                chainOf({"+colour=median", "+plain=median:grey", "colour.radius=" + std::to_string(radius),
                         "plain.radius=" + std::to_string(radius)});
            const Output output = process(frame.pooled(), chain, {"colour", "plain"});
            cv::Mat expected;
            cv::medianBlur(frame.expectedSource(), expected, 2 * radius + 1);
            EXPECT_TRUE(sameImage(pixelsOf(output.views[0].image), expected));
            cv::medianBlur(expectedGrey(frame.expectedSource()), expected, 2 * radius + 1);
            EXPECT_TRUE(sameImage(pixelsOf(output.views[1].image), expected));
        }
    }
}

INSTANTIATE_TEST_SUITE_P(On, MedianFilter, testing::ValuesIn(everyVectorWidth()), EveryEngine::nameOf);

} // namespace
} // namespace kernelcam::test
