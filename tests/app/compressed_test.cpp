#include "cpu/cpu_lane.h"
#include "display/presenter.h"
#include "record/recorder.h"
#include "source/jpeg.h"
#include "support/programs.h"
#include "support/rig.h"
#include <opencv2/imgcodecs.hpp>

namespace kernelcam::test {

namespace {

// The pipeline takes the GPU's way with this engine, although the CPU does the work.
EngineOptions pretendedGpu()
{
    return {.backend = Backend::Cuda,
            .findGpus = [] { return std::vector<GpuInfo>{{0, "Pretend", "9.0", 1 << 30, true}}; },
            .makeGpuLane = [](const GpuInfo&) { return std::make_unique<CpuLane>(); }};
}

// Gives ten JPEGs of noise, of which the fourth has lost its second half.
class JpegSource final : public Source {
public:
    JpegSource() { info_ = {.kind = SourceKind::Video, .name = "jpegs", .mode = {{96, 64}, 30}}; }

    std::optional<Frame> read() override
    {
        if (number_ == 10)
            return std::nullopt;
        const Image picture = ImagePool().acquire({96, 64, PixelFormat::Bgr});
        cv::RNG(number_ + 1)
            .fill(cv::Mat(64, 96, CV_8UC3, picture.planes[0].data, picture.planes[0].pitch), cv::RNG::UNIFORM,
                  0, 256);
        std::vector<std::uint8_t> jpeg = *encodeAsWebcam(picture).jpeg;
        if (number_ == 3)
            jpeg.erase(jpeg.begin() + std::ssize(jpeg) / 2, jpeg.end() - 2);
        Frame frame = frameOfJpeg(std::move(jpeg));
        frame.number = number_;
        frame.time = number_++ / 30.0;
        return frame;
    }

private:
    int number_ = 0;
};

class Compressed : public Sandbox {};

TEST_F(Compressed, BothEnginesDecodeInOrderAndSkipTheSameDamagedFrame)
{
    for (const EngineOptions& engine : {EngineOptions{.backend = Backend::Cpu}, pretendedGpu()}) {
        Rig rig(Rig::Batch, {}, 0, engine);
        rig.pipeline().open([](const SourceContext&) { return std::make_unique<JpegSource>(); });
        ASSERT_TRUE(eventually([&] { return rig.pipeline().finished(); }));
        std::vector<std::uint64_t> numbers;
        for (const SharedResult& result : rig.results()) {
            numbers.push_back(result->frame.number);
            EXPECT_EQ(result->frame.image.isCompressed(), engine.backend == Backend::Cuda);
            EXPECT_TRUE(sameImage(viewOf(result), cv::imdecode(*result->frame.image.jpeg, cv::IMREAD_COLOR)));
        }
        EXPECT_THAT(numbers, testing::ElementsAre(0, 1, 2, 4, 5, 6, 7, 8, 9));
        EXPECT_EQ(rig.pipeline().statistics().snapshot()[Stage::Source].dropped, 1U);
    }
}

TEST_F(Compressed, OnlyWhatIsSeenOrEncodedComesBackUntilThePictureStandsStill)
{
    Pipeline pipeline({.engine = pretendedGpu()});
    const auto screen = std::make_shared<Presenter>(nullptr, [] {});
    screen->setLayout({.area = {200, 120}});
    const auto recorder = std::make_shared<Recorder>(RecordingOptions{.path = "out.mkv"}, nullptr);
    pipeline.attach(screen);
    pipeline.attach(recorder);
    Capture& capture = pipeline.open(openerFor(resolveSource("scene:demo", parseMode("160x90@30:MJPG"))));

    Presentation shown;
    ASSERT_TRUE(eventually(
        [&] { return screen->swapNewest(shown) && shown.result->frame.number > 10 && shown.hasNewFrame; }));
    EXPECT_EQ(shown.tiles.size(), 4U);
    EXPECT_THAT(shown.result->output.views, testing::IsEmpty());
    capture.setPaused(true);
    EXPECT_TRUE(eventually([&] { return screen->swapNewest(shown) && shown.result->hasWholeViews(); }));
    recorder->stop();
    recorder->wait();
    EXPECT_EQ(Footage("out.mkv").frames().back().size(), cv::Size(320, 180));
}

} // namespace

} // namespace kernelcam::test
