#include "base/error.h"
#include "cpu/cpu_lane.h"
#include "every_engine.h"
#include "oracle.h"
#include "support/pixels.h"

#include <gmock/gmock.h>

#include <latch>

namespace kernelcam::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

// Computes on the CPU, and then does whatever the test wants a GPU to do.
class PretendGpu final : public CpuLane {
public:
    explicit PretendGpu(std::function<void(const Output&)> mischief) : mischief_(std::move(mischief)) {}

    Output process(const Request& request, MemoryMode memory) override
    {
        Output output = CpuLane::process(request, memory);
        output.timings.gpuMs = 1;
        mischief_(output);
        return output;
    }

private:
    std::function<void(const Output&)> mischief_;
};

EngineOptions withPretendGpu(const std::function<void(const Output&)>& mischief = [](const Output&) {})
{
    return {
        .findGpus = [] { return std::vector<GpuInfo>{{0, "Pretend", "9.0", 1 << 30, true}}; },
        .makeGpuLane = [mischief](const GpuInfo&) { return std::make_unique<PretendGpu>(mischief); },
    };
}

void spoilOnePixel(const Output& output)
{
    output.views.back().image.planes[0].row(20)[300] ^= 1;
}

TEST(Engine, AWrongAnswerInTheSelfTestFallsBackAndSaysWhy)
{
    const Engine engine(withPretendGpu(spoilOnePixel));
    EXPECT_FALSE(engine.status().onGpu);
    EXPECT_THAT(engine.status().fallbackReason, HasSubstr("self-test: its sobel view"));
}

TEST(Engine, TheCudaBackendFailsRatherThanFallsBack)
{
    EngineOptions options = withPretendGpu(spoilOnePixel);
    options.backend = Backend::Cuda;
    EXPECT_THROW(Engine{options}, CudaError);
}

TEST(Engine, AFaultInMidRunLosesNoFrameAndClaimsNoGpuTime)
{
    bool broken = false;
    Engine engine(withPretendGpu([&](const Output&) {
        if (broken)
            throw CudaError("It caught fire.");
    }));
    const TestFrame frame({40, 30}, 1);
    EXPECT_TRUE(engine.process(frame.pooled(), {}, {"grey"}).timings.gpuMs);

    broken = true;
    const Output output = engine.process(frame.pooled(), {}, {"grey"});
    EXPECT_TRUE(sameImage(pixelsOf(output.views[0].image), expectedGrey(frame.expectedSource())));
    EXPECT_FALSE(output.timings.gpuMs);
    EXPECT_EQ(output.engine->fallbackReason, "It caught fire.");
}

TEST(Engine, TheCpuServesWhileTheGpuStarts)
{
    std::latch mayStart(1);
    std::latch settled(1);
    EngineOptions options = withPretendGpu([&](const Output&) { mayStart.wait(); });
    options.onGpuSettled = [&] { settled.count_down(); };
    Engine engine(options);
    const Image frame = TestFrame({8, 8}, 1).pooled();
    EXPECT_TRUE(engine.process(frame, {}, {"grey"}).engine->gpuStarting);
    mayStart.count_down();
    settled.wait();
    EXPECT_EQ(engine.process(frame, {}, {"grey"}).engine->device, "Pretend");
}

TEST(Engine, SwitchesBetweenTransfersAndTheCpuWhileItRuns)
{
    EngineOptions options = withPretendGpu();
    options.backend = Backend::Cpu;
    Engine engine(options);
    const Image frame = TestFrame({8, 8}, 1).pooled();
    for (const EngineChoice choice :
         {EngineChoice{true, MemoryMode::Copy}, {true, MemoryMode::ZeroCopy}, {false}, {true}}) {
        engine.choose(choice);
        const Output output = engine.process(frame, {}, {"grey"});
        EXPECT_EQ(output.timings.gpuMs.has_value(), choice.onGpu);
        EXPECT_EQ(output.engine->memory, choice.memory);
        EXPECT_EQ(output.engine->fallbackReason, "");
    }
}

TEST(Engine, ACardThatCannotMapMemoryCopies)
{
    EngineOptions options = withPretendGpu();
    options.findGpus = [] { return std::vector<GpuInfo>{{0, "Pretend", "9.0", 1 << 30, false}}; };
    EXPECT_EQ(Engine(options).status().memoryName(), "copy");
}

TEST(Engine, AMissingCardIsNamed)
{
    EngineOptions options = withPretendGpu();
    options.gpu = 3;
    EXPECT_THAT(Engine(options).status().fallbackReason, HasSubstr("no GPU 3"));
}

TEST(Engine, ABuildWithoutCudaSaysSo)
{
    if (!cudaVersions().toolkit.empty())
        GTEST_SKIP() << "This build has CUDA.";
    EXPECT_THAT(Engine().status().fallbackReason, HasSubstr("This build has no CUDA"));
}

TEST(Engine, RefusesFramesPastTheLimit)
{
    Engine engine({.backend = Backend::Cpu});
    EXPECT_THAT([&] { engine.process(TestFrame({8193, 1}, 1).borrowed(), {}, {"grey"}); },
                ThrowsMessage<Error>(HasSubstr("8193x1, and the limit is 8192")));
}

TEST(ImagePool, FreesMostOfABacklogThatReturnsAfterItsLastLoan)
{
    const ImagePool pool;
    const auto mapping = std::make_shared<int>(); // Each buffer holds this for as long as it lives.
    std::vector<Image> backlog(500);
    for (Image& image : backlog) {
        image = pool.acquire({8, 8});
        image.buffer->mapOnce([&] { return std::shared_ptr<void>(mapping); });
    }
    ASSERT_EQ(mapping.use_count(), 501);
    backlog.clear();
    EXPECT_LT(mapping.use_count(), 50);
}

TEST(ImagePool, RecyclesBuffersAndMayDieBeforeThem)
{
    Image survivor;
    {
        const ImagePool pool;
        const std::uint8_t* first = pool.acquire({100, 100}).planes[0].data;
        survivor = pool.acquire({100, 100});
        EXPECT_EQ(survivor.planes[0].data, first);
        EXPECT_NE(pool.acquire({100, 100}).planes[0].data, first);
        survivor.planes[0].row(99)[299] = 42;
    }
    EXPECT_EQ(survivor.planes[0].row(99)[299], 42);
}

} // namespace
} // namespace kernelcam::test
