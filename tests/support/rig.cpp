#include "support/rig.h"

namespace kernelcam::test {

struct Rig::Collector final : ResultSink {
    void consume(const SharedResult& result) override
    {
        const std::scoped_lock lock(mutex);
        results.push_back(result);
    }

    std::mutex mutex;
    std::vector<SharedResult> results;
};

Rig::Rig(Pace pace, std::optional<std::uint64_t> frameLimit, std::size_t historyBytes, EngineOptions engine)
    : collector_(std::make_shared<Collector>()), pipeline_({.engine = std::move(engine),
                                                            .live = pace == Live,
                                                            .frameLimit = frameLimit,
                                                            .historyBytes = historyBytes,
                                                            .clock = clock_})
{
    pipeline_.attach(collector_);
}

void Rig::set(const std::string& setting)
{
    const auto change = [setting](const Chain& chain) { return chainOf({setting}, chain); };
    request_.chain = change(request_.chain);
    request_.takeChanges = request_.takeChanges.followedBy(change);
    pipeline_.setRequest(request_);
}

void Rig::show(std::string_view views, std::string_view hidden)
{
    request_.views = request_.takeViews = viewsNamed(views);
    request_.hidden = hidden.empty() ? Views() : viewsNamed(hidden);
    pipeline_.setRequest(request_);
}

Capture& Rig::open(const std::string& name, const std::string& mode)
{
    return pipeline_.open(openerFor(resolveSource(name, mode.empty() ? Mode{} : parseMode(mode))));
}

std::vector<SharedResult> Rig::play(const std::string& name, const std::string& mode)
{
    open(name, mode);
    EXPECT_TRUE(eventually([this] { return pipeline_.finished(); }));
    return results();
}

std::vector<SharedResult> Rig::results() const
{
    const std::scoped_lock lock(collector_->mutex);
    return collector_->results;
}

SharedResult Rig::next()
{
    if (!eventually([this] { return results().size() > taken_; }))
        throw std::runtime_error("No frame came. " + status().problem);
    return results()[taken_++];
}

SharedResult Rig::upcoming()
{
    taken_ = results().size();
    return next();
}

SharedResult Rig::ofNewFrame()
{
    const TimePoint now = clock_->now();
    SharedResult result = upcoming();
    while (result->frame.arrivedAt < now)
        result = next();
    return result;
}

bool Rig::reaches(SourceState state) const
{
    return eventually([&] { return status().state == state; });
}

int framesIn(const Path& file)
{
    const auto source = openerFor(resolveSource(file.string()))(
        {.notify = [](const std::string& notice) { ADD_FAILURE() << notice; }});
    int frames = 0;
    while (source->read())
        ++frames;
    return frames;
}

cv::Mat viewOf(const SharedResult& result, std::string_view view)
{
    const Image* image = result->output.find(view);
    return image != nullptr ? pixelsOf(*image) : cv::Mat();
}

} // namespace kernelcam::test
