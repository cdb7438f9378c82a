#include "studio/file_analysis.h"
#include "run/run_checks.h"

#include <fmt/format.h>

namespace kernelcam {

class FileAnalysis::Collector final : public ResultSink {
public:
    explicit Collector(std::string table) : table_(std::move(table)) {}

    Views extraViews(const Chain& chain) const override { return chain.existing({table_}); }

    void consume(const SharedResult& result) override
    {
        if (result->has(table_))
            frames.push_back(FrameTable::of(*result, result->chain.view(table_).step->name));
        time = result->frame.time;
    }

    std::vector<FrameTable> frames; // This is read only once the pipeline has stopped.
    std::atomic<double> time = 0;

private:
    std::string table_;
};

FileAnalysis::FileAnalysis(Notices& notices)
    : notices_(notices), notifier_(std::chrono::milliseconds(100), [this] { update(); })
{
}
FileAnalysis::~FileAnalysis() = default;

void FileAnalysis::start(WholeRun run, const std::string& table)
{
    cancel();
    run.options.onChange = run.options.onProgress = [this] { notifier_.notify(); };
    collector_ = std::make_shared<Collector>(table);
    pipeline_ = std::make_unique<Pipeline>(std::move(run.options));
    pipeline_->setRequest(std::move(run.request));
    pipeline_->attach(collector_);
    pipeline_->open(std::move(run.opener));
    Q_EMIT changed();
}

void FileAnalysis::cancel()
{
    if (!isRunning() && frames_.empty())
        return;
    pipeline_.reset();
    collector_.reset();
    frames_.clear();
    Q_EMIT changed();
}

double FileAnalysis::progress() const
{
    const double duration = pipeline_ ? pipeline_->sourceStatus().info.duration : 0;
    return duration > 0 ? std::min(collector_->time / duration, 1.0) : 0;
}

void FileAnalysis::update()
{
    if (!pipeline_)
        return;
    if (pipeline_->finished()) {
        const std::unique_ptr<Pipeline> done = std::move(pipeline_);
        done->stop();
        notices_.attempt([&] {
            rethrowFailure(*done);
            if (!done->status().refusal.empty())
                throw Error(done->status().refusal);
            frames_ = std::move(collector_->frames);
            if (const std::uint64_t lost = done->statistics().snapshot()[Stage::Source].dropped; lost > 0)
                throw Error(fmt::format("The table lacks {} frames, which are damaged or missing.", lost));
        });
    }
    Q_EMIT changed();
}

} // namespace kernelcam
