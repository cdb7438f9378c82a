#pragma once

#include "engine/engine.h"
#include "filters/registry.h"

#include <gtest/gtest.h>

namespace kernelcam::test {

struct EngineCase {
    std::string name;
    Backend backend;
    MemoryMode memory;
    std::int64_t simdTarget; // 0 for the best.
};

// Each SIMD target that this processor has, and each way of reaching the GPU.
std::vector<EngineCase> everyEngine();

Settings settingsOf(const std::vector<std::string>& assignments);

// Runs a test once for each of everyEngine(), and skips openly where there is no GPU.
class EveryEngine : public testing::TestWithParam<EngineCase> {
public:
    static std::string nameOf(const testing::TestParamInfo<EngineCase>& info) { return info.param.name; }

protected:
    void SetUp() override;
    void TearDown() override;

    Output process(const Image& frame, const Settings& settings = {}, const Views& views = defaultViews());

private:
    std::unique_ptr<Engine> engine_;
};

} // namespace kernelcam::test
