#include <kernelcam.h>

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <future>
#include <random>

namespace {

using testing::HasSubstr;
using Engine = std::shared_ptr<kernelcam_engine>;
using Result = std::shared_ptr<kernelcam_result>;

Engine makeEngine()
{
    kernelcam_engine* engine = nullptr;
    EXPECT_EQ(kernelcam_create(nullptr, nullptr, 0, &engine), KERNELCAM_OK) << kernelcam_last_error();
    return {engine, kernelcam_destroy};
}

Result process(const Engine& engine, const kernelcam_image& image, const char* views)
{
    kernelcam_result* result = nullptr;
    EXPECT_EQ(kernelcam_process(engine.get(), &image, views, KERNELCAM_NEXT, &result), KERNELCAM_OK)
        << kernelcam_last_error();
    return {result, kernelcam_release_result};
}

// This holds a picture's bytes with no gaps between its rows.
struct Picture {
    int width;
    int height;
    int channels;
    std::vector<std::uint8_t> bytes;

    // Beyond the edges, the picture repeats its outermost pixels.
    int at(int x, int y, int channel = 0) const
    {
        return bytes[(std::clamp(y, 0, height - 1) * width + std::clamp(x, 0, width - 1)) * channels +
                     channel];
    }
    kernelcam_image image()
    {
        return {width,
                height,
                channels == 3 ? KERNELCAM_BGR : KERNELCAM_GREY,
                {bytes.data()},
                {std::ptrdiff_t{width} * channels}};
    }
    bool operator==(const Picture&) const = default;
};

// Makes a picture from formula(x, y, channel), whose results are clamped to a byte.
template <typename Formula> Picture paint(int width, int height, int channels, Formula formula)
{
    Picture picture{width, height, channels, {}};
    for (int index = 0; index < width * height * channels; ++index)
        picture.bytes.push_back(std::clamp<int>(
            formula(index / channels % width, index / channels / width, index % channels), 0, 255));
    return picture;
}

std::uint8_t* rowOf(const kernelcam_image& image, int y)
{
    return static_cast<std::uint8_t*>(image.planes[0]) + y * image.strides[0];
}

Picture viewOf(const Result& result, const char* name)
{
    kernelcam_image image{};
    EXPECT_EQ(kernelcam_view(result.get(), name, &image), KERNELCAM_OK) << kernelcam_last_error();
    const int channels = image.format == KERNELCAM_BGR ? 3 : 1;
    return paint(image.width, image.height, channels,
                 [&](int x, int y, int channel) { return rowOf(image, y)[x * channels + channel]; });
}

Picture noise(int width, int height, int channels)
{
    std::mt19937 random(width);
    return paint(width, height, channels, [&](int, int, int) { return static_cast<int>(random() % 256); });
}

Picture withRedAndBlueSwapped(const Picture& bgr)
{
    return paint(bgr.width, bgr.height, 3,
                 [&](int x, int y, int channel) { return bgr.at(x, y, 2 - channel); });
}

Picture medianOf(const Picture& picture)
{
    return paint(picture.width, picture.height, picture.channels, [&](int x, int y, int channel) {
        std::array<int, 9> around{};
        for (int index = 0; index < 9; ++index)
            around.at(index) = picture.at(x + index % 3 - 1, y + index / 3 - 1, channel);
        std::ranges::sort(around);
        return around[4];
    });
}

TEST(CApi, ReadsTheCallersMemoryInAnyFormatAndEitherWayUp)
{
    const Engine engine = makeEngine();
    Picture luma = noise(38, 30, 1);
    Picture chroma = noise(19, 15, 2);
    Picture bgr =
        viewOf(process(engine, {38, 30, KERNELCAM_NV12, {luma.bytes.data(), chroma.bytes.data()}, {38, 38}},
                       nullptr),
               "source");
    // These are BT.601's weights. The engine's are in fixed point, so a result may round the other way.
    const Picture expected = paint(38, 30, 3, [&](int x, int y, int channel) {
        constexpr std::array byU{2.018, -0.391, 0.0};
        constexpr std::array byV{0.0, -0.813, 1.596};
        return static_cast<int>(std::lround(1.164 * std::max(luma.at(x, y) - 16, 0) +
                                            byU.at(channel) * (chroma.at(x / 2, y / 2, 0) - 128) +
                                            byV.at(channel) * (chroma.at(x / 2, y / 2, 1) - 128)));
    });
    EXPECT_TRUE(
        std::ranges::equal(bgr.bytes, expected.bytes, [](int a, int b) { return std::abs(a - b) <= 1; }));

    const Result flipped =
        process(engine, {38, 30, KERNELCAM_BGR, {rowOf(bgr.image(), 29)}, {-38 * 3}}, "Gray, source");
    EXPECT_EQ(viewOf(flipped, "source"),
              paint(38, 30, 3, [&](int x, int y, int channel) { return bgr.at(x, 29 - y, channel); }));
    EXPECT_STREQ(kernelcam_view_name(flipped.get(), 0), "grey");
    EXPECT_EQ(kernelcam_view_name(flipped.get(), 2), nullptr);

    double ms = -1;
    EXPECT_STREQ(kernelcam_pass(flipped.get(), 0, &ms), "Input");
    EXPECT_THAT(ms, testing::AllOf(testing::Ge(0), testing::Le(kernelcam_wall_ms(flipped.get()))));
    EXPECT_EQ(kernelcam_gpu_ms(flipped.get()) >= 0, kernelcam_backend(engine.get()) == std::string("cuda"));
}

TEST(CApi, StepsAreAddedAndRemovedAndAMistakeChangesNothing)
{
    const Engine engine = makeEngine();
    ASSERT_EQ(kernelcam_add(engine.get(), "clean", "median", nullptr), KERNELCAM_OK);
    ASSERT_EQ(kernelcam_add(engine.get(), "swapped", "swap-rb", nullptr), KERNELCAM_OK);
    EXPECT_EQ(kernelcam_set(engine.get(), "clean.input", "swapped"), KERNELCAM_BAD_ARGUMENT);
    EXPECT_EQ(kernelcam_add(engine.get(), "other", "blur", "nothing"), KERNELCAM_BAD_ARGUMENT);
    EXPECT_EQ(kernelcam_remove(engine.get(), "other"), KERNELCAM_BAD_ARGUMENT);

    Picture bgr = noise(38, 30, 3);
    const Result both = process(engine, bgr.image(), nullptr);
    ASSERT_EQ(kernelcam_remove(engine.get(), "clean"), KERNELCAM_OK);
    EXPECT_EQ(viewOf(process(engine, bgr.image(), nullptr), "swapped"), withRedAndBlueSwapped(bgr));
    EXPECT_EQ(viewOf(both, "swapped"), medianOf(withRedAndBlueSwapped(bgr)));
    EXPECT_STREQ(kernelcam_view_name(both.get(), 1), "clean");
}

TEST(CApi, ResultsOutliveTheirLentFrameAndTheirEngine)
{
    Engine engine = makeEngine();
    kernelcam_frame* frame = nullptr;
    kernelcam_image image{};
    ASSERT_EQ(kernelcam_lend_frame(engine.get(), 70, 50, KERNELCAM_BGR, &frame, &image), KERNELCAM_OK);
    const auto fillWith = [&](Picture picture) {
        for (int y = 0; y < 50; ++y)
            std::copy_n(rowOf(picture.image(), y), 70 * 3, rowOf(image, y));
    };
    const Picture first = noise(70, 50, 3);
    fillWith(first);
    const Result result = process(engine, image, "source,swap-rb");
    const Picture black = paint(70, 50, 3, [](int, int, int) { return 0; });
    fillWith(black);
    EXPECT_EQ(viewOf(process(engine, image, "source,swap-rb"), "swap-rb"), black);
    engine.reset();
    kernelcam_release_frame(frame);

    EXPECT_EQ(viewOf(result, "source"), first);
    EXPECT_EQ(viewOf(result, "swap-rb"), withRedAndBlueSwapped(first));
}

TEST(CApi, EnginesOnSeparateThreadsKeepTheirOwnKernelsAndErrors)
{
    Picture grey = noise(300, 200, 1);
    std::vector<std::future<void>> threads;
    for (int number = 1; number <= 4; ++number) {
        threads.push_back(std::async(std::launch::async, [&grey, number] {
            const Engine engine = makeEngine();
            const std::string weights = std::to_string(number) + " 1 -" + std::to_string(number);
            ASSERT_EQ(kernelcam_set(engine.get(), "kernel.weights", weights.c_str()), KERNELCAM_OK);
            EXPECT_EQ(kernelcam_set(engine.get(), "blur.sigma", weights.c_str()), KERNELCAM_BAD_ARGUMENT);
            // The border is a mirror, so in the first and last columns the two neighbours cancel.
            const Picture expected = paint(300, 200, 1, [&](int x, int y, int) {
                return grey.at(x, y) +
                       (x == 0 || x == 299 ? 0 : number * (grey.at(x - 1, y) - grey.at(x + 1, y)));
            });
            for (int frame = 0; frame < 100; ++frame)
                ASSERT_EQ(viewOf(process(engine, grey.image(), "kernel"), "kernel"), expected);
            EXPECT_THAT(kernelcam_last_error(), HasSubstr(weights));
        }));
    }
}

TEST(CApi, BuiltInPresetsRunBesideMotionAndFlow)
{
    const Engine engine = makeEngine();
    for (const char* preset : {"outlines", "people", "document"}) {
        ASSERT_EQ(kernelcam_load_preset(engine.get(), preset), KERNELCAM_OK) << kernelcam_last_error();
        EXPECT_EQ(
            viewOf(process(engine, noise(333, 211, 3).image(), "source,sobel,flow,mask"), "sobel").width,
            333);
    }
}

TEST(CApi, EveryMistakeIsAStatusAndAMessage)
{
    const Engine engine = makeEngine();
    const auto refused = [](kernelcam_status status) {
        return status == KERNELCAM_BAD_ARGUMENT ? kernelcam_last_error() : "It was not refused.";
    };
    std::array<std::uint8_t, 64> bytes{};
    const auto processing = [&](const kernelcam_image& image, const char* views = "grey",
                                int continuity = KERNELCAM_NEXT) {
        auto* result = reinterpret_cast<kernelcam_result*>(bytes.data());
        const char* message = refused(kernelcam_process(engine.get(), &image, views, continuity, &result));
        EXPECT_EQ(result, nullptr);
        return message;
    };
    const kernelcam_image fine{4, 4, KERNELCAM_BGR, {bytes.data()}, {12}};
    EXPECT_THAT(processing({4, 4, KERNELCAM_BGR, {bytes.data()}, {4}}),
                HasSubstr("stride is 4 bytes, and each of its rows needs 12"));
    EXPECT_THAT(processing({4, 4, KERNELCAM_NV12, {bytes.data()}, {4}}), HasSubstr("NULL"));
    EXPECT_THAT(processing({1 << 30, 4, KERNELCAM_BGR, {bytes.data()}, {4}}), HasSubstr("limit is 8192"));
    EXPECT_THAT(processing({4, -4, KERNELCAM_BGR, {bytes.data()}, {12}}), HasSubstr("no pixels"));
    EXPECT_THAT(processing({4, 4, KERNELCAM_VECTORS, {bytes.data()}, {32}}), HasSubstr("format 5"));
    EXPECT_THAT(processing(fine, "sobol"), HasSubstr("Did you mean sobel?"));
    EXPECT_THAT(processing(fine, "grey", 3), HasSubstr("continuity"));

    kernelcam_image image{};
    kernelcam_engine* other = engine.get();
    EXPECT_THAT(refused(kernelcam_view(process(engine, fine, "grey").get(), "sobel", &image)),
                HasSubstr("no view 'sobel'"));
    EXPECT_THAT(refused(kernelcam_set(nullptr, "blur.sigma", "2")), HasSubstr("`engine` is NULL"));
    EXPECT_THAT(refused(kernelcam_load_preset(engine.get(), "nothing")), HasSubstr("no preset 'nothing'"));
    EXPECT_THAT(refused(kernelcam_create("gpu", nullptr, 0, &other)), HasSubstr("auto, cuda, cpu"));
    EXPECT_EQ(kernelcam_create("cuda", nullptr, 200, &other), KERNELCAM_FAILED);
    EXPECT_EQ(other, nullptr);
}

} // namespace
