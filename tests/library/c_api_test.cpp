#include <kernelcam.h>

#include <gmock/gmock.h>
#include <opencv2/imgproc.hpp>

#include <future>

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

cv::Mat asMat(const kernelcam_image& image)
{
    return {image.height, image.width, CV_8UC(image.format == KERNELCAM_BGR ? 3 : 1), image.planes[0],
            static_cast<std::size_t>(image.strides[0])};
}

cv::Mat viewOf(const Result& result, const char* name)
{
    kernelcam_image image{};
    EXPECT_EQ(kernelcam_view(result.get(), name, &image), KERNELCAM_OK) << kernelcam_last_error();
    return asMat(image);
}

cv::Mat noise(int rows, int columns, int type)
{
    cv::Mat pixels(rows, columns, type);
    cv::RNG(rows).fill(pixels, cv::RNG::UNIFORM, 0, 256);
    return pixels;
}

TEST(CApi, ReadsTheCallersMemoryInAnyFormatAndEitherWayUp)
{
    const Engine engine = makeEngine();
    cv::Mat nv12 = noise(45, 38, CV_8U);
    cv::Mat bgr;
    cv::cvtColor(nv12, bgr, cv::COLOR_YUV2BGR_NV12);
    EXPECT_EQ(cv::norm(viewOf(process(engine, {38, 30, KERNELCAM_NV12, {nv12.ptr(0), nv12.ptr(30)}, {38, 38}},
                                      nullptr),
                              "source"),
                       bgr),
              0);

    const Result flipped = process(engine, {38, 30, KERNELCAM_BGR, {bgr.ptr(29)}, {-38 * 3}}, "Gray, source");
    cv::flip(bgr, bgr, 0);
    EXPECT_EQ(cv::norm(viewOf(flipped, "source"), bgr), 0);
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

    cv::Mat bgr = noise(30, 38, CV_8UC3);
    const kernelcam_image image{38, 30, KERNELCAM_BGR, {bgr.data}, {38 * 3}};
    cv::Mat expected;
    cv::cvtColor(bgr, expected, cv::COLOR_BGR2RGB);
    const Result both = process(engine, image, nullptr);
    ASSERT_EQ(kernelcam_remove(engine.get(), "clean"), KERNELCAM_OK);
    EXPECT_EQ(cv::norm(viewOf(process(engine, image, nullptr), "swapped"), expected), 0);
    cv::medianBlur(expected, expected, 3);
    EXPECT_EQ(cv::norm(viewOf(both, "swapped"), expected), 0);
    EXPECT_STREQ(kernelcam_view_name(both.get(), 1), "clean");
}

TEST(CApi, ResultsOutliveTheirLentFrameAndTheirEngine)
{
    Engine engine = makeEngine();
    kernelcam_frame* frame = nullptr;
    kernelcam_image image{};
    ASSERT_EQ(kernelcam_lend_frame(engine.get(), 70, 50, KERNELCAM_BGR, &frame, &image), KERNELCAM_OK);
    const cv::Mat first = noise(50, 70, CV_8UC3);
    first.copyTo(asMat(image));
    const Result result = process(engine, image, "source,swap-rb");
    asMat(image) = 0;
    EXPECT_EQ(cv::norm(viewOf(process(engine, image, "source,swap-rb"), "swap-rb")), 0);
    engine.reset();
    kernelcam_release_frame(frame);

    cv::Mat swapped;
    cv::cvtColor(first, swapped, cv::COLOR_BGR2RGB);
    EXPECT_EQ(cv::norm(viewOf(result, "source"), first), 0);
    EXPECT_EQ(cv::norm(viewOf(result, "swap-rb"), swapped), 0);
}

TEST(CApi, EnginesOnSeparateThreadsKeepTheirOwnKernelsAndErrors)
{
    const cv::Mat grey = noise(200, 300, CV_8U);
    std::vector<std::future<void>> threads;
    for (int number = 1; number <= 4; ++number) {
        threads.push_back(std::async(std::launch::async, [&grey, number] {
            const Engine engine = makeEngine();
            const std::string weights = std::to_string(number) + " 1 -" + std::to_string(number);
            ASSERT_EQ(kernelcam_set(engine.get(), "kernel.weights", weights.c_str()), KERNELCAM_OK);
            EXPECT_EQ(kernelcam_set(engine.get(), "blur.sigma", weights.c_str()), KERNELCAM_BAD_ARGUMENT);
            cv::Mat expected;
            cv::filter2D(grey, expected, -1, cv::Matx13d(number, 1, -number));
            for (int frame = 0; frame < 100; ++frame)
                ASSERT_EQ(
                    cv::norm(viewOf(process(engine, {300, 200, KERNELCAM_GREY, {grey.data}, {300}}, "kernel"),
                                    "kernel"),
                             expected),
                    0);
            EXPECT_THAT(kernelcam_last_error(), HasSubstr(weights));
        }));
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
