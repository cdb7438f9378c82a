#include "pipeline/statistics.h"

#include <cmath>

namespace kernelcam {
namespace {

constexpr double smallestMs = 0.001;
constexpr double bucketRatio = 1.01;

void smooth(double& average, double sample)
{
    average = average == 0 ? sample : average + (sample - average) / 10;
}

} // namespace

void Distribution::add(double ms)
{
    const auto bucket = std::lround(std::log(std::max(ms / smallestMs, 1.0)) / std::log(bucketRatio));
    ++buckets_[std::min<std::size_t>(bucket, buckets_.size() - 1)];
    ++count_;
}

std::optional<Percentiles> Distribution::percentiles() const
{
    if (count_ == 0)
        return std::nullopt;
    const auto at = [this](std::uint64_t percent) {
        const std::uint64_t rank = divideRoundingUp<std::uint64_t>(count_ * percent, 100);
        std::size_t bucket = 0;
        for (std::uint64_t seen = buckets_[0]; seen < rank;)
            seen += buckets_[++bucket];
        return smallestMs * std::pow(bucketRatio, bucket);
    };
    return Percentiles{at(50), at(99)};
}

void RateMeter::tick(TimePoint at)
{
    times_[count_++ % times_.size()] = at;
}

double RateMeter::rate(TimePoint now) const
{
    const auto back = [this](std::size_t steps) { return times_[(count_ - 1 - steps) % times_.size()]; };
    std::size_t events = 0;
    while (events < std::min(count_, times_.size()) && now - back(events) < std::chrono::milliseconds(2100))
        ++events;
    if (events < 2 || back(0) == back(events - 1))
        return 0;
    return static_cast<double>(events - 1) /
           std::chrono::duration<double>(back(0) - back(events - 1)).count();
}

void Breakdown::add(const Result& result)
{
    const Timings& timings = result.output.timings;
    const EngineStatus& engine = *result.output.engine;
    // The CPU is only standing in while the GPU starts, so its time is not one to compare.
    if (engine.gpuStarting)
        return;
    // The chain's own options change only how the work is done, so times under different options can be
    // compared.
    std::string way(engine.onGpu ? engine.memoryName() : "cpu");
    way += std::ranges::any_of(result.output.steps, &StepReport::isFused) ? ", fused" : ", staged";
    const bool isSameChain = result.chain == chain_ || result.chain.steps() == chain_.steps();
    chain_ = result.chain;
    if (!isSameChain || result.visible != views_ || result.size() != size_) {
        views_ = result.visible;
        size_ = result.size();
        ways_.clear();
        way_.clear();
    }
    if (way != way_ ||
        !std::ranges::equal(
            passes_, timings.passes, {}, [](const auto& pass) -> const std::string& { return pass.first; },
            &PassTime::name)) {
        way_ = std::move(way);
        ways_.erase(way_);
        passes_.clear();
        steps_.clear();
        for (const PassTime& pass : timings.passes)
            passes_.emplace_back(pass.name, Distribution());
    }
    ways_[way_].add(timings.filtersMs());
    for (std::size_t i = 0; i < passes_.size(); ++i)
        passes_[i].second.add(timings.passes[i].ms);
    for (const StepReport& report : result.output.steps) {
        StepTimes& times = steps_[report.step];
        times.ms.add(report.ms);
        times.isFused = report.isFused;
        const std::vector<PartTime> before = std::exchange(times.parts, report.parts);
        for (std::size_t i = 0; i < std::min(before.size(), times.parts.size()); ++i)
            times.parts[i].ms = 0.9 * before[i].ms + 0.1 * times.parts[i].ms;
    }
}

std::vector<StepTime> Breakdown::steps() const
{
    std::vector<StepTime> times;
    times.reserve(steps_.size());
    for (const auto& [name, step] : steps_)
        times.push_back({name, step.ms.percentiles().value_or(Percentiles{}).p50, step.isFused, step.parts});
    return times;
}

std::vector<NamedTime> Breakdown::passes() const
{
    std::vector<NamedTime> times;
    times.reserve(passes_.size());
    for (const auto& [name, distribution] : passes_)
        times.push_back({name, distribution.percentiles().value_or(Percentiles{})});
    return times;
}

std::vector<NamedTime> Breakdown::ways() const
{
    std::vector<NamedTime> times;
    times.reserve(ways_.size());
    for (const auto& [name, distribution] : ways_)
        times.push_back({name, distribution.percentiles().value_or(Percentiles{}), name == way_});
    return times;
}

std::uint64_t StatisticsSnapshot::totalDropped() const
{
    std::uint64_t total = usb.dropped;
    for (const StageCounts& stage : stages)
        total += stage.dropped;
    return total;
}

void Statistics::countPassed(Stage stage)
{
    const std::scoped_lock lock(mutex_);
    Counters& counters = stages_.at(static_cast<std::size_t>(stage));
    ++counters.totals.passed;
    counters.passing.tick();
    onChange_();
}

void Statistics::countDropped(Stage stage)
{
    const std::scoped_lock lock(mutex_);
    Counters& counters = stages_.at(static_cast<std::size_t>(stage));
    ++counters.totals.dropped;
    counters.dropping.tick();
    onChange_();
}

void Statistics::countLoss(Loss loss, std::uint64_t count)
{
    const std::scoped_lock lock(mutex_);
    if (loss == Loss::Usb) {
        recent_.usb.dropped += count;
        for (std::uint64_t frame = 0; frame < std::min<std::uint64_t>(count, recentCount); ++frame)
            usbLosses_.tick();
        onChange_();
        return;
    }
    if (loss != Loss::Damaged && loss != Loss::Late) {
        recent_.losses.at(static_cast<std::size_t>(loss)) += count;
        return;
    }
    Counters& counters =
        stages_.at(static_cast<std::size_t>(loss == Loss::Late ? Stage::Pipeline : Stage::Source));
    counters.totals.dropped += count;
    counters.dropping.tick();
    if (loss == Loss::Late)
        stages_.front().totals.passed += count;
    onChange_();
}

void Statistics::countDamagedAfterAll()
{
    countLoss(Loss::Damaged, 1);
    const std::scoped_lock lock(mutex_);
    --stages_.front().totals.passed;
}

void Statistics::addDecode(double ms, bool isJpeg)
{
    const std::scoped_lock lock(mutex_);
    if (isJpeg)
        decode_.add(ms);
    smooth(recent_.recentDecodeMs, ms);
}

void Statistics::addResult(const Result& result)
{
    const Output& output = result.output;
    const std::scoped_lock lock(mutex_);
    breakdown_.add(result);
    std::vector<double>& times = recent_.recentEngineMs;
    // One engine's times are never reported as another's.
    if (recent_.engine &&
        (recent_.engine->onGpu != output.engine->onGpu || recent_.engine->memory != output.engine->memory)) {
        gpu_ = process_ = decode_ = scaling_ = waiting_ = {};
        times.clear();
    }
    recent_.engine = output.engine;
    process_.add(output.timings.wallMs);
    if (!result.rendered.empty())
        scaling_.add(output.timings.scalingMs);
    if (output.timings.waitingMs > 0)
        waiting_.add(output.timings.waitingMs);
    if (output.timings.gpuMs)
        gpu_.add(*output.timings.gpuMs);
    if (times.size() == recentCount)
        times.erase(times.begin());
    times.push_back(output.timings.filtersMs());
    onChange_();
}

void Statistics::addPaint(double paintMs, double latencyMs)
{
    const std::scoped_lock lock(mutex_);
    paint_.add(paintMs);
    latency_.add(latencyMs);
    smooth(recent_.recentLatencyMs, latencyMs);
    onChange_();
}

StatisticsSnapshot Statistics::snapshot() const
{
    const std::scoped_lock lock(mutex_);
    StatisticsSnapshot snapshot = recent_;
    for (std::size_t i = 0; i < stages_.size(); ++i) {
        const Counters& counters = stages_[i];
        snapshot.stages[i] = {counters.totals.passed, counters.totals.dropped, counters.passing.rate(),
                              counters.dropping.rate()};
    }
    snapshot.usb.droppedPerSecond = usbLosses_.rate();
    snapshot.passes = breakdown_.passes();
    snapshot.steps = breakdown_.steps();
    snapshot.ways = breakdown_.ways();
    snapshot.gpuMs = gpu_.percentiles();
    snapshot.decodeMs = decode_.percentiles();
    snapshot.waitingMs = waiting_.percentiles();
    snapshot.scalingMs = scaling_.percentiles();
    snapshot.processMs = process_.percentiles();
    snapshot.paintMs = paint_.percentiles();
    snapshot.latencyMs = latency_.percentiles();
    return snapshot;
}

} // namespace kernelcam
