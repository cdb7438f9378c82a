#include "every_engine.h"
#include "oracle.h"
#include "support/pixels.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <opencv2/imgproc.hpp>

namespace kernelcam::test {
namespace {

class Workbench : public EveryEngine {
protected:
    cv::Mat viewOf(const Image& frame, const std::vector<std::string>& assignments, std::string_view view)
    {
        return pixelsOf(process(frame, chainOf(assignments), viewsNamed(view)).views[0].image);
    }

    // Calls `check(frame, source, random)` at each awkward size.
    template <typename Check> static void atEverySize(Check check)
    {
        cv::RNG random(7);
        for (const Size size : awkwardSizes) {
            SCOPED_TRACE(fmt::format("{}x{}", size.width, size.height));
            const TestFrame frame(
                {size.width, size.height, size.width % 2 == 0 ? PixelFormat::Nv12 : PixelFormat::Bgr},
                random.next());
            check(frame.pooled(), frame.expectedSource(), random);
        }
    }
};

cv::Mat derivative(const cv::Mat& blurred, bool across, int aperture)
{
    cv::Mat result;
    cv::Sobel(blurred, result, CV_32F, across ? 1 : 0, across ? 0 : 1, aperture);
    return result;
}

TEST_P(Workbench, GradientsAreSignedAroundMidGreyAndDirectionIsTheirHue)
{
    atEverySize([&](const Image& frame, const cv::Mat& source, cv::RNG& random) {
        const cv::Mat blurred = expectedClassicBlur(expectedGrey(source));
        for (const auto& [name, aperture] :
             {std::pair{"sobel3", 3}, {"sobel5", 5}, {"scharr", cv::FILTER_SCHARR}}) {
            const double gain = 1.0 / (1 << random.uniform(0, 4));
            const std::vector settings{fmt::format("sobel.operator={}", name),
                                       fmt::format("sobel.gain={}", gain)};
            for (const bool across : {true, false}) {
                cv::Mat expected;
                derivative(blurred, across, aperture).convertTo(expected, CV_8U, gain, 128);
                EXPECT_TRUE(
                    sameImage(viewOf(frame, settings, across ? "gradient-x" : "gradient-y"), expected))
                    << name;
            }
            std::array<cv::Mat, 3> hsv{cv::Mat(), cv::Mat::ones(blurred.size(), CV_32F)};
            cv::phase(derivative(blurred, true, aperture), derivative(blurred, false, aperture), hsv[0],
                      true);
            expectedMagnitude(blurred, aperture, true, gain).convertTo(hsv[2], CV_32F);
            cv::Mat expected;
            cv::merge(hsv.data(), 3, expected);
            cv::cvtColor(expected, expected, cv::COLOR_HSV2BGR);
            expected.convertTo(expected, CV_8U);
            EXPECT_TRUE(sameImage(viewOf(frame, settings, "direction"), expected, 1))
                << name; // Both angles are approximate.
        }
    });
}

TEST_P(Workbench, ThresholdAndOtsuEqualOpenCvOnEachInput)
{
    atEverySize([&](const Image& frame, const cv::Mat& source, cv::RNG& random) {
        const cv::Mat grey = expectedGrey(source);
        for (const auto& [name, input] : {std::pair{"grey", grey},
                                          {"blurred", expectedClassicBlur(grey)},
                                          {"sobel", expectedMagnitude(expectedClassicBlur(grey))}}) {
            const std::string from = fmt::format("threshold.input={}", name);
            for (const int level : {0, random.uniform(1, 255), 255})
                EXPECT_TRUE(
                    sameImage(viewOf(frame, {from, fmt::format("threshold.level={}", level)}, "threshold"),
                              input > level));
            cv::Mat expected;
            cv::threshold(input, expected, 0, 255, cv::THRESH_OTSU);
            EXPECT_TRUE(sameImage(viewOf(frame, {from, "threshold.auto=true"}, "threshold"), expected))
                << name;
        }
    });
    const cv::Mat flat(9, 9, CV_8U, 77);
    EXPECT_TRUE(sameImage(viewOf(pooled(flat), {"threshold.auto=true"}, "threshold"), flat > 0));
}

TEST_P(Workbench, CannyEqualsOpenCv)
{
    atEverySize([&](const Image& frame, const cv::Mat& source, cv::RNG& random) {
        for (const bool blurs : {true, false}) {
            const cv::Mat input = blurs ? expectedClassicBlur(expectedGrey(source)) : expectedGrey(source);
            for (const auto& [low, high] : {std::pair{50, 150},
                                            {0, blurs ? 250 : 900},
                                            {random.uniform(0, 300), random.uniform(0, 300)}}) {
                cv::Mat expected;
                cv::Canny(input, expected, low, high);
                EXPECT_TRUE(
                    sameImage(viewOf(frame,
                                     {blurs ? "blur.kind=classic" : "blur.kind=none",
                                      fmt::format("canny.low={}", low), fmt::format("canny.high={}", high)},
                                     "canny"),
                              expected))
                    << low << " " << high;
            }
        }
    });
}

TEST_P(Workbench, CannyFollowsAWeakEdgeAllAcrossThePicture)
{
    cv::Mat maze = cv::Mat::zeros(700, 1100, CV_8U);
    for (int y = 8; y < 680; y += 16) {
        maze({8, y, 1080, 8}) = 20;
        maze({y % 32 == 8 ? 1080 : 8, y, 8, 16}) = 20;
    }
    maze({8, 8, 3, 3}) = 60;
    cv::Mat expected;
    cv::Canny(maze, expected, 50, 150);
    ASSERT_GT(cv::countNonZero(expected), 40000);
    EXPECT_TRUE(sameImage(viewOf(pooled(maze), {"blur.kind=none"}, "canny"), expected));
}

TEST_P(Workbench, KernelsOfEveryShapeEqualFilter2D)
{
    atEverySize([&](const Image& frame, const cv::Mat& source, cv::RNG& random) {
        for (const cv::Size shape :
             {cv::Size(15, 15), cv::Size(2 * random.uniform(0, 5) + 1, 2 * random.uniform(0, 8) + 1)}) {
            cv::Mat_<double> weights(shape);
            std::string text = "kernel.weights=";
            for (int i = 0; i < shape.area(); ++i) {
                weights(i) = random.uniform(-4, 6) / 16.0;
                text += fmt::format("{}{} ", weights(i), (i + 1) % shape.width == 0 ? ";" : "");
            }
            for (const int choice : {0, 1, 2, 3}) {
                const bool colour = choice % 2 == 0;
                const bool divides = choice >= 2 && cv::sum(weights)[0] != 0;
                const int offset = random.uniform(-20, 129);
                cv::Mat expected;
                cv::filter2D(colour ? source : expectedGrey(source), expected, -1,
                             weights / (divides ? cv::sum(weights)[0] : 1), {-1, -1}, offset);
                const bool isExact =
                    !divides && shape.area() < 50; // For larger ones OpenCV uses a Fourier transform.
                EXPECT_TRUE(sameImage(viewOf(frame,
                                             {text, colour ? "kernel.input=source" : "kernel.input=grey",
                                              fmt::format("kernel.normalize={}", choice >= 2),
                                              fmt::format("kernel.offset={}", offset)},
                                             "kernel"),
                                      expected, isExact ? 0 : 1))
                    << text;
            }
        }
    });
}

// The CPU adds whole weights up in 16 bits if they fit. These lie on both sides of that limit, and far past
// it.
TEST_P(Workbench, WholeWeightsEqualFilter2DHoweverLargeTheirSums)
{
    atEverySize([&](const Image& frame, const cv::Mat& source, cv::RNG&) {
        for (const auto& [left, middle, right, offset] : {std::array{-1, 3, -1, 0},
                                                          {64, 0, 64, 127},
                                                          {64, 0, 64, 128},
                                                          {-65, 0, -64, 0},
                                                          {100, -190, 100, -255}}) {
            cv::Mat expected;
            cv::filter2D(source, expected, -1, cv::Matx13d(left, middle, right), {-1, -1}, offset);
            const std::string weights = fmt::format("kernel.weights={} {} {}", left, middle, right);
            EXPECT_TRUE(sameImage(viewOf(frame,
                                         {weights, "kernel.input=source", "kernel.normalize=false",
                                          fmt::format("kernel.offset={}", offset)},
                                         "kernel"),
                                  expected))
                << weights;
        }
    });
    const Image white = pooled(cv::Mat(3, 9, CV_8U, 255));
    for (const int weight : {1000000, -1000000}) {
        const std::string weights = fmt::format("kernel.weights={}", fmt::join(std::vector(15, weight), " "));
        EXPECT_TRUE(sameImage(viewOf(white, {weights, "kernel.normalize=false"}, "kernel"),
                              cv::Mat(3, 9, CV_8U, weight > 0 ? 255 : 0)));
    }
}

TEST_P(Workbench, WeightsThatAreMeantToSumToZeroAreNotDivided)
{
    const cv::Mat flat(5, 5, CV_8U, 200);
    for (const char* weights :
         {"kernel.weights=0.1 0.2 -0.3", "kernel.weights=0",
          "kernel.weights=-0.1111 -0.1111 -0.1111; -0.1111 0.8889 -0.1111; -0.1111 -0.1111 -0.1111"})
        EXPECT_TRUE(sameImage(viewOf(pooled(flat), {weights, "kernel.offset=128"}, "kernel"),
                              cv::Mat(5, 5, CV_8U, 128)));
}

TEST_P(Workbench, SwapExchangesRedAndBlue)
{
    atEverySize([&](const Image& frame, const cv::Mat& source, cv::RNG&) {
        cv::Mat expected;
        cv::cvtColor(source, expected, cv::COLOR_BGR2RGB);
        EXPECT_TRUE(sameImage(viewOf(frame, {}, "swap-rb"), expected));
    });
}

TEST_P(Workbench, AHistogramCountsEveryPixelOfAnyView)
{
    atEverySize([&](const Image& frame, const cv::Mat& source, cv::RNG&) {
        const cv::Mat grey = expectedGrey(source);
        for (const auto& [name, levels] :
             {std::pair{"source", grey}, {"sobel", expectedMagnitude(expectedClassicBlur(grey))}}) {
            const Output output =
                engine().process({.frame = frame, .wanted = {{}, {"grey"}}, .histogramOf = name});
            const Histogram histogram = output.histogram.value_or(Histogram{});
            LevelCounts expected{};
            for (const std::uint8_t level : cv::Mat_<std::uint8_t>(levels))
                ++expected.at(level);
            double least = 0;
            double most = 0;
            cv::minMaxLoc(levels, &least, &most);
            EXPECT_EQ(histogram.counts, expected);
            EXPECT_EQ(histogram.min, least);
            EXPECT_EQ(histogram.max, most);
            EXPECT_NEAR(histogram.mean, cv::mean(levels)[0], 1e-9);
        }
    });
}

INSTANTIATE_TEST_SUITE_P(On, Workbench, testing::ValuesIn(everyVectorWidth()), EveryEngine::nameOf);

} // namespace
} // namespace kernelcam::test
