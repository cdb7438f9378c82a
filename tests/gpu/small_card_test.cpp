#include "chain/preset_store.h"
#include "support/requirements.h"

#include "chain/workspaces.h"
#include "core/pictures.h"
#include "cuda/limits.h"
#include "every_engine.h"
#include "support/pixels.h"
#include "support/test_data.h"
#include <gmock/gmock.h>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

namespace kernelcam::test {

namespace {

// The limits count what other programs take from the card meanwhile, so run these tests by themselves.
class SmallCard : public EveryEngine {
protected:
    static constexpr GpuLimits limits{std::size_t{2} << 30, 256 << 20};

    void SetUp() override
    {
        EveryEngine::SetUp();
        if (whyNoGpu().empty())
            simulateGpuLimits(limits);
    }

    void TearDown() override
    {
        if (whyNoGpu().empty())
            simulateGpuLimits({});
        EveryEngine::TearDown();
    }

    static cv::Mat blotches(cv::Size size, int seed)
    {
        cv::Mat picture(size / 16, CV_8UC3);
        cv::RNG(seed).fill(picture, cv::RNG::UNIFORM, 0, 256);
        cv::resize(picture, picture, size);
        return picture;
    }
};

TEST_P(SmallCard, RunsEveryBuiltInPresetAt720p)
{
    SKIP_WITHOUT_TEST_DATA();
    const auto picture = std::make_shared<Picture>(Picture{pooled(blotches({320, 240}, 1))});
    const Pictures pictures{{{"scene:match", picture}, {"scene:demo", picture}}};
    for (const Example& example : builtInPresets()) {
        Preset preset = builtInPreset(std::string(example.title));
        if (preset.chain.findStep("me") != nullptr)
            preset.chain = withSetting(preset.chain, "me.model",
                                       testData("models/selfie_segmentation_landscape.tflite"));
        for (int number = 0; number < 3; ++number) {
            const Output output = engine().process(
                {.frame = pooled(blotches({1280, 720}, number)),
                 .wanted = {preset.chain, preset.views.empty() ? defaultViews() : preset.views},
                 .pictures = &pictures});
            EXPECT_TRUE(output.engine->onGpu) << example.title;
            EXPECT_EQ(output.firstRefusal(), nullptr)
                << example.title << ": " << output.firstRefusal()->status.reason;
        }
    }
}

TEST_P(SmallCard, SaysWhatToLowerWhenAModelDoesNotFit)
{
    const Output output = feed(blotches({3840, 2160}, 1), {}, {"mask-fgd"});
    EXPECT_TRUE(output.engine->onGpu);
    ASSERT_NE(output.firstRefusal(), nullptr);
    EXPECT_THAT(output.firstRefusal()->status.reason, testing::ContainsRegex("[Ll]ower|smaller"));
}

TEST_P(SmallCard, CopiesTheFramesThatCannotBePinned)
{
    // A rewind history keeps frames and views like this, until it has several times as much as can be pinned.
    const Views views{"grey", "blurred", "sobel", "canny", "swap-rb"};
    Engine cpu({.backend = Backend::Cpu});
    std::vector<std::pair<Image, Output>> history;
    for (int number = 0; number < 60; ++number) {
        const Image frame = pooled(blotches({1280, 720}, number));
        const Output& output = history.emplace_back(frame, engine().process(frame, {}, views)).second;
        const Output expected = cpu.process(frame, {}, views);
        ASSERT_TRUE(output.engine->onGpu);
        for (const std::string& view : views)
            ASSERT_EQ(cv::norm(pixelsOf(*output.find(view)), pixelsOf(*expected.find(view))), 0)
                << view << " of frame " << number;
    }
    EXPECT_NEAR(gpuMemoryUse().pinnedBytes, limits.pinnedBytes, 4 << 20);
}

TEST_P(SmallCard, FindsBlobsAndDecodesJpegsWhenNothingCanBePinned)
{
    simulateGpuLimits({.pinnedBytes = 0});
    const Chain chain = chainOf({"+bright=threshold:grey", "+found=blobs:bright", "+points=features:source"});
    Engine cpu({.backend = Backend::Cpu});
    for (int number = 0; number < 3; ++number) {
        cv::Mat picture = blotches({640, 480}, number);
        if (number == 2) // Noise has more blobs than a table holds, and those come back by another way.
            cv::RNG(1).fill(picture, cv::RNG::UNIFORM, 0, 190);
        const Request request{
            .frame = pooled(picture), .wanted = {chain, chain.tables()}, .continuity = Continuity::Fresh};
        const Output output = engine().process(request);
        const Output expected = cpu.process(request);
        ASSERT_TRUE(output.engine->onGpu) << output.engine->fallbackReason;
        for (const char* step : {"found", "points"}) {
            EXPECT_GT(output.tableOf(step)->rowCount(), 0U);
            EXPECT_EQ(output.tableOf(step)->values, expected.tableOf(step)->values) << step << number;
        }

        std::vector<std::uint8_t> jpeg;
        cv::imencode(".jpg", picture, jpeg);
        const Image frame{
            {{640, 480, PixelFormat::Bgr}}, nullptr, std::make_shared<std::vector<std::uint8_t>>(jpeg)};
        ASSERT_TRUE(engine().decode(frame));
        EXPECT_TRUE(sameImage(pixelsOf(engine().process(frame, {}, {"source"}).views.at(0).image),
                              cv::imdecode(jpeg, cv::IMREAD_COLOR)));
    }
    EXPECT_TRUE(engine().status().onGpu);
}

INSTANTIATE_TEST_SUITE_P(On, SmallCard, testing::Values(everyEngine()[0], everyEngine()[1]),
                         EveryEngine::nameOf);

} // namespace

} // namespace kernelcam::test
