#include "every_engine.h"
#include "oracle.h"
#include "support/chains.h"
#include "support/pixels.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <opencv2/imgproc.hpp>

namespace kernelcam::test {
namespace {

class Looks : public EveryEngine {
protected:
    cv::Mat viewOf(const cv::Mat& frame, const std::vector<std::string>& words)
    {
        return pixelsOf(feed(frame, chainOf(words), {"s"}).views[0].image);
    }

    static cv::Mat noise(Size size)
    {
        return TestFrame({size.width, size.height}, size.width).expectedSource();
    }
};

TEST_P(Looks, BilateralIsWithinOneOfOpenCvs)
{
    for (const Size size : awkwardSizes) {
        for (const auto& [radius, sigma, colour] : {std::tuple(1, 1.0, 255), {3, 3.0, 30}, {7, 9.0, 90}}) {
            for (const cv::Mat& frame : {noise(size), expectedGrey(noise(size))}) {
                cv::Mat expected;
                cv::bilateralFilter(frame, expected, 2 * radius + 1, colour, sigma);
                EXPECT_TRUE(sameImage(
                    viewOf(frame, {frame.channels() == 1 ? "+s=bilateral:grey" : "+s=bilateral",
                                   fmt::format("s.radius={}", radius), fmt::format("s.sigma={}", sigma),
                                   fmt::format("s.colour-sigma={}", colour)}),
                    expected, 1))
                    << frame.size() << radius;
            }
        }
    }
}

TEST_P(Looks, ClaheIsWithinOneOfOpenCvsAndChangesOnlyBrightness)
{
    for (const Size size : awkwardSizes) {
        for (const auto& [limit, tiles] : {std::pair(2.0, 8), {0.0, 1}, {7.5, 3}, {0.1, 32}}) {
            const cv::Mat frame = noise(size) / 3;
            const std::vector<std::string> settings{fmt::format("s.limit={}", limit),
                                                    fmt::format("s.tiles={}", tiles)};
            cv::Mat expected;
            cv::createCLAHE(limit, {tiles, tiles})->apply(expectedGrey(frame), expected);
            EXPECT_TRUE(sameImage(viewOf(frame, {"+s=clahe:grey", settings[0], settings[1]}), expected, 1))
                << frame.size() << tiles;

            std::vector<cv::Mat> parts;
            cv::cvtColor(frame, expected, cv::COLOR_BGR2YCrCb);
            cv::split(expected, parts);
            cv::createCLAHE(limit, {tiles, tiles})->apply(parts[0], parts[0]);
            cv::merge(parts, expected);
            cv::cvtColor(expected, expected, cv::COLOR_YCrCb2BGR);
            EXPECT_TRUE(sameImage(viewOf(frame, {"+s=clahe", settings[0], settings[1]}), expected, 1))
                << frame.size() << tiles;
        }
    }
}

TEST_P(Looks, CompositeIsTheRoundedBlendAndColourIsItsFormula)
{
    for (const Size size : awkwardSizes) {
        const cv::Mat3b frame = noise(size);
        const cv::Mat1b grey = expectedGrey(frame);
        cv::Mat3b blended = frame.clone();
        blended.forEach([&](cv::Vec3b& pixel, const int* at) {
            const double share = grey(at) / 255.0;
            pixel = cv::Vec3d(pixel) * share + cv::Vec3d(pixel[2], pixel[1], pixel[0]) * (1 - share);
        });
        EXPECT_TRUE(
            sameImage(viewOf(frame, {"+s=composite", "s.mask=grey", "s.background=swap-rb"}), blended));

        cv::Mat3b adjusted = frame.clone();
        adjusted.forEach([](cv::Vec3b& pixel, const int*) {
            const cv::Vec3d warm(0.9 * pixel[0], pixel[1], 1.1 * pixel[2]);
            const auto light = cv::Vec3d::all(warm.dot({0.114, 0.587, 0.299}));
            pixel = (light + (warm - light) * 0.6 - cv::Vec3d::all(128)) * 1.3 + cv::Vec3d::all(128 - 20);
        });
        EXPECT_TRUE(sameImage(viewOf(frame, {"+s=colour", "s.warmth=0.4", "s.saturation=0.6",
                                             "s.contrast=1.3", "s.brightness=-20"}),
                              adjusted, 1));
        EXPECT_TRUE(sameImage(viewOf(frame, {"+s=colour"}), frame));
    }
}

TEST_P(Looks, AKeyLeavesOutItsColourAndItsShadowsAndKeepsSkinAndGreys)
{
    const cv::Mat3b colours(
        {1, 6},
        {cv::Vec3b(64, 177, 0), {45, 124, 0}, {120, 150, 220}, {0, 0, 0}, {255, 255, 255}, {60, 75, 110}});
    EXPECT_TRUE(sameImage(viewOf(colours, {"+s=key"}), cv::Mat1b({1, 6}, {0, 0, 255, 255, 255, 255})));
    for (const Size size : awkwardSizes) {
        const cv::Mat frame = noise(size);
        cv::Mat3f away;
        cv::subtract(frame, cv::Scalar(30, 200, 90), away, cv::noArray(), CV_32F);
        cv::cvtColor(away, away, cv::COLOR_BGR2YCrCb);
        cv::Mat1b expected(frame.size());
        expected.forEach([&](std::uint8_t& level, const int* at) {
            level = cv::saturate_cast<std::uint8_t>(
                (std::hypot(away(at)[0] / 4.0, away(at)[1] - 0.5, away(at)[2] - 0.5) - 30) * 255 / 70);
        });
        EXPECT_TRUE(
            sameImage(viewOf(frame, {"+s=key", "s.colour=90, 200, 30", "s.tolerance=30", "s.softness=70"}),
                      expected, 1));
    }
    EXPECT_EQ(chainOf({"+s=key", "s.colour= 00FF7f"}).text("s.colour"), "#00ff7f");
    EXPECT_THROW(chainOf({"+s=key", "s.colour=0,300,0"}), UsageError);
}

TEST_P(Looks, ABackdropIsAGaussianBlurWithNoTraceOfWhatIsLeftOut)
{
    cv::Mat frame;
    cv::resize(noise({32, 18}), frame, {641, 363});
    cv::Mat expected;
    cv::GaussianBlur(frame, expected, {}, 0.02 * frame.rows, 0, cv::BORDER_REPLICATE);
    EXPECT_GT(cv::PSNR(viewOf(frame, {"+s=backdrop"}), expected), 36);

    // The mask is three pixels too small, as a network's may be.
    frame = cv::Scalar(200, 60, 0);
    cv::circle(frame, {300, 200}, 123, {0, 0, 120}, cv::FILLED);
    cv::circle(frame, {300, 200}, 120, {0, 0, 255}, cv::FILLED);
    const cv::Mat blurred = viewOf(
        frame, {"+red=channel", "red.channel=red", "+mask=threshold:red", "+s=backdrop", "s.mask=mask"});
    cv::Mat outside(frame.size(), CV_8U, 255);
    cv::circle(outside, {300, 200}, 118, 0, cv::FILLED);
    EXPECT_LE(
        cv::norm(blurred, cv::Mat(frame.size(), CV_8UC3, cv::Scalar(200, 60, 0)), cv::NORM_INF, outside), 8);
    for (const Size size : awkwardSizes) {
        const cv::Mat plain(size.height, size.width, CV_8UC3, cv::Scalar(9, 99, 199));
        EXPECT_TRUE(sameImage(viewOf(plain, {"+s=backdrop", "s.mask=grey"}), plain));
    }
}

TEST_P(Looks, APictureThatFillsTheFrameKeepsItsShape)
{
    const cv::Mat image = noise({120, 40});
    const Pictures pictures{{{"given:a", std::make_shared<Picture>(Picture{pooled(image)})}}};
    const Output output =
        engine().process({.frame = pooled(noise({20, 20})),
                          .wanted = {chainOf({"+s=picture", "s.file=given:a", "s.fill=true"}), {"s"}},
                          .pictures = &pictures});
    cv::Mat expected;
    cv::resize(image.colRange(40, 80), expected, {20, 20}, 0, 0, cv::INTER_AREA);
    EXPECT_TRUE(sameImage(pixelsOf(output.views[0].image), expected));
}

INSTANTIATE_TEST_SUITE_P(On, Looks, testing::ValuesIn(everyVectorWidth()), EveryEngine::nameOf);

} // namespace
} // namespace kernelcam::test
