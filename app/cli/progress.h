#pragma once

#include "cli/command_line.h"
#include "pipeline/result.h"

namespace kernelcam {

// Shows one line on a terminal, and rewrites it as the work goes on.
class Progress final : public ResultSink {
public:
    explicit Progress(const CommandLine& line) : line_(line) {}
    ~Progress() override;

    bool needsWholeViews() const override { return false; }
    void consume(const SharedResult& result) override;

private:
    double shareDone(const Frame& frame) const;

    const CommandLine& line_;
    TimePoint start_ = SteadyClock::now();
    TimePoint drawnAt_ = start_;
    std::uint64_t frames_ = 0;
    bool drawn_ = false;
};

} // namespace kernelcam
