#pragma once

#include "engine/engine.h"
#include "support/chains.h"

#include <gtest/gtest.h>
#include <opencv2/core/mat.hpp>

namespace kernelcam::test {

struct EngineCase {
    std::string name;
    Backend backend;
    MemoryMode memory;
    std::int64_t simdTarget; // 0 means the best target.
};

// Returns each SIMD target that this processor has, and each way of reaching the GPU.
std::vector<EngineCase> everyEngine();

// Returns the same with only the widest and the narrowest target, for code that is compiled for just two
// widths.
std::vector<EngineCase> everyVectorWidth();

Image pooled(const cv::Mat& greyOrBgr);

// Runs a test once for each of everyEngine(), and skips openly where there is no GPU.
class EveryEngine : public testing::TestWithParam<EngineCase> {
public:
    static std::string nameOf(const testing::TestParamInfo<EngineCase>& info) { return info.param.name; }

protected:
    void SetUp() override;
    void TearDown() override;

    Output process(const Image& frame, const Chain& chain = {}, const Views& views = defaultViews());

    // Makes exactly one call, for filters that remember earlier frames.
    Output feed(const cv::Mat& frame, const Chain& chain, const Views& views,
                Continuity continuity = Continuity::Next);
    Engine& engine() { return *engine_; }

private:
    std::unique_ptr<Engine> engine_;
};

} // namespace kernelcam::test
