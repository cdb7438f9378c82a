#pragma once

#include "pipeline/pipeline.h"
#include "source/source_spec.h"
#include "support/chains.h"
#include "support/pixels.h"
#include "support/sandbox.h"
#include "support/test_clock.h"

namespace kernelcam::test {

// Holds a pipeline, usually on the CPU, and all that comes out of it.
class Rig {
public:
    enum Pace : std::uint8_t { Live, Batch };

    explicit Rig(Pace pace, std::optional<std::uint64_t> frameLimit = {}, std::size_t historyBytes = 0,
                 EngineOptions engine = {.backend = Backend::Cpu});

    TestClock& clock() { return *clock_; }
    Pipeline& pipeline() { return pipeline_; }
    // Both also hold for a take.
    void set(const std::string& setting);
    void show(std::string_view views, std::string_view hidden = "");

    Capture& open(const std::string& name, const std::string& mode = "");

    // Opens a source, and waits for its end.
    std::vector<SharedResult> play(const std::string& name, const std::string& mode = "");

    std::vector<SharedResult> results() const;
    SharedResult next();     // Returns the first result that has not been taken yet. Throws if none comes.
    SharedResult upcoming(); // Returns the first result to come after this call.
    // Returns the first result of a frame that arrives after this call. An older frame may still be in the
    // pipeline.
    SharedResult ofNewFrame();
    SourceStatus status() const { return pipeline_.sourceStatus(); }
    bool reaches(SourceState state) const;

private:
    struct Collector;

    std::shared_ptr<Collector> collector_;
    std::shared_ptr<TestClock> clock_ = std::make_shared<TestClock>();
    PipelineRequest request_;
    Pipeline pipeline_;
    std::size_t taken_ = 0;
};

// Decodes a whole file, and fails the test if any of it is damaged or missing.
int framesIn(const Path& file);

cv::Mat viewOf(const SharedResult& result, std::string_view view = "source");

} // namespace kernelcam::test
