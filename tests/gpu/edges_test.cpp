
#include "every_engine.h"
#include "oracle.h"
#include "support/pixels.h"

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

namespace kernelcam::test {
namespace {

constexpr std::array allFormats{PixelFormat::Bgr, PixelFormat::Grey, PixelFormat::Yuyv, PixelFormat::Nv12,
                                PixelFormat::I420};

class Edges : public EveryEngine {
protected:
    static void expectChain(const Output& output, const cv::Mat& source)
    {
        const cv::Mat grey = expectedGrey(source);
        const cv::Mat blurred = expectedClassicBlur(grey);
        const std::map<std::string, cv::Mat> expected{
            {"source", source}, {"grey", grey}, {"blurred", blurred}, {"sobel", expectedMagnitude(blurred)}};
        for (const auto& [view, image] : output.views)
            EXPECT_TRUE(sameImage(pixelsOf(image), expected.at(view))) << view;
    }

    void expectExact(const Layout& layout, unsigned seed, int padding = 0)
    {
        const TestFrame frame(layout, seed, padding);
        const cv::Mat source = frame.expectedSource();
        for (const bool fuse : {true, false}) {
            SCOPED_TRACE(fmt::format("{}x{} {}, seed {}, padding {}, fused {}", layout.width, layout.height,
                                     formatName(layout.format), seed, padding, fuse));
            const Output output = process(padding > 0 ? frame.borrowed() : frame.pooled(),
                                          chainOf({fmt::format("engine.fuse={}", fuse)}));
            ASSERT_EQ(output.views.size(), 4U);
            expectChain(output, source);
        }
    }
};

TEST_P(Edges, EverySizeUpToSevenIsExact)
{
    for (int width = 1; width <= 7; ++width) {
        for (int height = 1; height <= 7; ++height)
            expectExact({width, height, allFormats[(width + height) % allFormats.size()]},
                        width * 8 + height);
    }
}

TEST_P(Edges, EveryFormatIsExactAtAwkwardSizes)
{
    for (const PixelFormat format : allFormats) {
        for (const auto [width, height] : awkwardSizes)
            expectExact({width, height, format}, width);
    }
}

TEST_P(Edges, RandomLayoutsAndStridesAreExact)
{
    cv::RNG random(2026);
    for (unsigned seed = 0; seed < 40; ++seed) {
        const Layout layout{
            random.uniform(1, 600), random.uniform(1, 90), allFormats[seed % allFormats.size()],
            static_cast<ColourMatrix>(random.uniform(0, 2)), static_cast<ColourRange>(random.uniform(0, 2))};
        expectExact(layout, seed, random.uniform(0, 20));
    }
}

TEST_P(Edges, LargeFramesAreExact)
{
    expectExact({1920, 1080, PixelFormat::Bgr}, 1);
    expectExact({maxFrameSide, 20, PixelFormat::Yuyv}, 2);
    expectExact({20, maxFrameSide, PixelFormat::I420}, 3);
}

TEST_P(Edges, AnySubsetOfViewsIsExact)
{
    const TestFrame frame({700, 200, PixelFormat::Nv12}, 5);
    const cv::Mat source = frame.expectedSource();
    for (unsigned subset = 1; subset < 16; ++subset) {
        Views views = defaultViews();
        std::erase_if(views,
                      [bits = subset * 2](const std::string&) mutable { return ((bits /= 2) & 1) == 0; });
        const Output output = process(frame.pooled(), {}, views);
        ASSERT_EQ(output.views.size(), views.size());
        expectChain(output, source);
    }
}

TEST_P(Edges, GaussianAndBoxBlursEqualOpenCv)
{
    for (const auto [width, height] : {Size{1, 1}, Size{5, 3}, Size{70, 41}, Size{897, 9}, Size{1900, 70}}) {
        const TestFrame frame({width, height, PixelFormat::Grey}, 7);
        const cv::Mat grey = expectedGrey(frame.expectedSource());
        for (const auto& [size, sigma] : {std::pair{0, 0.1},
                                          {0, 0.75},
                                          {0, 1.4},
                                          {0, 10.0},
                                          {1, 3.0},
                                          {5, 1.0},
                                          {7, 2.0},
                                          {31, 0.5},
                                          {63, 10.0}}) {
            SCOPED_TRACE(fmt::format("{}x{}, size {}, sigma {}", width, height, size, sigma));
            const auto blurred = [&](const std::string& kind) {
                const Chain chain = chainOf({"blur.kind=" + kind, fmt::format("blur.size={}", size),
                                             fmt::format("blur.sigma={}", sigma)});
                return pixelsOf(process(frame.pooled(), chain, {"blurred"}).views[0].image);
            };
            cv::Mat gaussian;
            cv::GaussianBlur(grey, gaussian, {size, size}, sigma);
            EXPECT_TRUE(sameImage(blurred("gaussian"), gaussian));
            EXPECT_TRUE(sameImage(blurred("box"),
                                  expectedBoxBlur(grey, size > 0 ? size : cvRound(6 * sigma + 1) | 1)));
            EXPECT_TRUE(sameImage(blurred("none"), grey));
        }
    }
}

// Small, middling and large windows each have their own kernel on the GPU, and tall pictures are totalled in
// parts.
TEST_P(Edges, BlursThatAreStepsOfTheirOwnEqualOpenCvInGreyAndInColour)
{
    for (const auto [width, height] : {Size{1, 1}, Size{2, 30}, Size{37, 700}, Size{1101, 45}}) {
        const TestFrame frame({width, height}, 8);
        const cv::Mat colour = frame.expectedSource();
        for (const auto& [input, picture] : {std::pair{"source", colour}, {"grey", expectedGrey(colour)}}) {
            for (const int size : {1, 3, 5, 7, 9, 41, 43, 45, 63}) {
                SCOPED_TRACE(fmt::format("{}x{} {}, size {}", width, height, input, size));
                const auto blurred = [&, from = std::string(input)](const std::string& kind) {
                    const Chain chain = chainOf({"+b=blur:" + from, "b.kind=" + kind, "b.sigma=4",
                                                 fmt::format("b.size={}", size), "engine.fuse=off"});
                    return pixelsOf(process(frame.pooled(), chain, {"b"}).views[0].image);
                };
                cv::Mat gaussian;
                cv::GaussianBlur(picture, gaussian, {size, size}, 4);
                EXPECT_TRUE(sameImage(blurred("gaussian"), gaussian));
                EXPECT_TRUE(sameImage(blurred("box"), expectedBoxBlur(picture, size)));
                EXPECT_TRUE(sameImage(blurred("none"), picture));
            }
        }
    }
}

TEST_P(Edges, EveryOperatorNormAndGainEqualsOpenCv)
{
    for (const auto [width, height] : {Size{1, 1}, Size{2, 2}, Size{301, 67}}) {
        const TestFrame frame({width, height}, 11);
        const cv::Mat blurred = expectedClassicBlur(expectedGrey(frame.expectedSource()));
        for (const auto& [name, aperture] : {std::pair{"sobel3", 3}, {"sobel5", 5}, {"scharr", -1}}) {
            for (const auto& [norm, gain] :
                 {std::pair{"l2", 0.05}, {"l2", 0.5}, {"l2", 1.0}, {"l2", 16.0}, {"l1", 0.5}, {"l1", 1.7}}) {
                const Chain chain =
                    chainOf({fmt::format("sobel.operator={}", name), fmt::format("sobel.norm={}", norm),
                             fmt::format("sobel.gain={}", gain)});
                EXPECT_TRUE(sameImage(pixelsOf(process(frame.pooled(), chain, {"sobel"}).views[0].image),
                                      expectedMagnitude(blurred, aperture, norm == std::string("l2"), gain)))
                    << name << " " << norm << " " << gain;
            }
        }
    }
}

TEST_P(Edges, EveryGradientBelowWhiteIsRoundedRightly)
{
    // In the middle of each 3x3 cell, gx is 2 * right + corner, and gy is 2 * below + corner.
    constexpr int steps = 131;
    cv::Mat cells = cv::Mat::zeros(3 * steps, 3 * 2 * steps, CV_8U);
    for (int below = 0; below < steps; ++below) {
        for (int gx = 0; gx < 2 * steps; ++gx) {
            cells.at<std::uint8_t>(3 * below + 1, 3 * gx + 2) = gx / 2;
            cells.at<std::uint8_t>(3 * below + 2, 3 * gx + 1) = below;
            cells.at<std::uint8_t>(3 * below + 2, 3 * gx + 2) = gx % 2;
        }
    }
    const Output output = process(pooled(cells), chainOf({"blur.kind=none"}), {"sobel"});
    EXPECT_TRUE(sameImage(pixelsOf(output.views[0].image), expectedMagnitude(cells)));
}

TEST_P(Edges, MirrorAndRotationTurnEveryView)
{
    for (const PixelFormat format : {PixelFormat::Bgr, PixelFormat::I420}) {
        const TestFrame frame({267, 131, format}, 13);
        cv::Mat turned = frame.expectedSource();
        for (const int degrees : {0, 90, 180, 270}) {
            SCOPED_TRACE(degrees);
            const std::string rotate = fmt::format("input.rotate={}", degrees);
            expectChain(process(frame.pooled(), chainOf({rotate})), turned);
            cv::Mat mirrored;
            cv::flip(turned, mirrored, 1);
            expectChain(process(frame.pooled(), chainOf({rotate, "input.mirror=true"})), mirrored);
            cv::rotate(turned.clone(), turned, cv::ROTATE_90_CLOCKWISE);
        }
    }
}

TEST_P(Edges, OnlyTheGpuReportsGpuTime)
{
    const Output output = process(TestFrame({64, 64}, 1).pooled());
    EXPECT_EQ(output.timings.gpuMs.value_or(0) > 0, GetParam().backend == Backend::Cuda);
    EXPECT_EQ(output.engine->onGpu, GetParam().backend == Backend::Cuda);
    EXPECT_EQ(output.timings.passes.size(), GetParam().memory == MemoryMode::Copy ? 3U : 1U);
}

TEST_P(Edges, ATunedOrMirroredEdgeChainEqualsItsStepsOneByOne)
{
    Engine cpu({.backend = Backend::Cpu});
    const std::vector<std::vector<std::string>> tunings{
        {"input.mirror=on"},
        {"blur.sigma=3", "input.mirror=on"},
        {"blur.kind=box", "blur.size=29", "sobel.operator=sobel5"},
        {"sobel.operator=scharr", "sobel.gain=0.2"},
        {"blur.kind=none"},
        {"blur.sigma=0.6", "sobel.norm=l1"}};
    std::vector<Size> sizes{{16, 3}, {272, 33}, {1040, 49}};
    sizes.insert(sizes.end(), awkwardSizes.begin(), awkwardSizes.end());
    unsigned seed = 0;
    for (const std::vector<std::string>& tuning : tunings) {
        for (const Size size : sizes) {
            const TestFrame frame({size.width, size.height, static_cast<PixelFormat>(seed++ % 7 % 5)}, 9);
            const Output made = process(frame.pooled(), chainOf(tuning));
            const Output staged =
                cpu.process(frame.borrowed(), chainOf({"engine.fuse=off"}, chainOf(tuning)), defaultViews());
            for (const auto& [view, expected] : staged.views)
                EXPECT_TRUE(sameImage(pixelsOf(*made.find(view)), pixelsOf(expected)))
                    << tuning.front() << ' ' << view << ' ' << size.width;
        }
    }
}

INSTANTIATE_TEST_SUITE_P(On, Edges, testing::ValuesIn(everyEngine()), EveryEngine::nameOf);

} // namespace
} // namespace kernelcam::test
