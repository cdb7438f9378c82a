#include "every_engine.h"

#include "support/requirements.h"

#include <hwy/targets.h>

namespace kernelcam::test {

std::vector<EngineCase> everyEngine()
{
    std::vector<EngineCase> cases{{"CudaZeroCopy", Backend::Cuda, MemoryMode::ZeroCopy, 0},
                                  {"CudaCopy", Backend::Cuda, MemoryMode::Copy, 0}};
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets())
        cases.push_back(
            {std::string("Cpu") + hwy::TargetName(target), Backend::Cpu, MemoryMode::ZeroCopy, target});
    return cases;
}

std::vector<EngineCase> everyVectorWidth()
{
    std::vector<EngineCase> cases = everyEngine();
    if (cases.size() > 4)
        cases.erase(cases.begin() + 3, cases.end() - 1);
    return cases;
}

Image pooled(const cv::Mat& greyOrBgr)
{
    return ImagePool().copyOf(
        {{greyOrBgr.cols, greyOrBgr.rows, greyOrBgr.channels() == 1 ? PixelFormat::Grey : PixelFormat::Bgr},
         {Plane{greyOrBgr.data, static_cast<std::ptrdiff_t>(greyOrBgr.step[0])}}});
}

Output EveryEngine::feed(const cv::Mat& frame, const Chain& chain, const Views& views, Continuity continuity)
{
    return engine_->process(pooled(frame), chain, views, continuity);
}

void EveryEngine::SetUp()
{
    if (GetParam().backend == Backend::Cuda) {
        SKIP_WITHOUT_GPU();
    }
    hwy::SetSupportedTargetsForTest(GetParam().simdTarget);
    engine_ =
        std::make_unique<Engine>(EngineOptions{.backend = GetParam().backend, .memory = GetParam().memory});
}

void EveryEngine::TearDown()
{
    hwy::SetSupportedTargetsForTest(0);
}

Output EveryEngine::process(const Image& frame, const Chain& chain, const Views& views)
{
    // The first call's buffers come back from the pool poisoned, so that a missed pixel shows.
    for (const auto& [view, image] : engine_->process(frame, chain, views).views) {
        if (image.buffer != frame.buffer)
            std::fill_n(image.buffer->data(), image.buffer->size(), 0xA5);
    }
    return engine_->process(frame, chain, views);
}

} // namespace kernelcam::test
