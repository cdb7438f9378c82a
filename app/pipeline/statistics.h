#pragma once

#include "common/losses.h"
#include "pipeline/result.h"

#include <mutex>

namespace kernelcam {

struct Percentiles {
    double p50;
    double p99;
};

// Keeps the percentiles of a whole run in fixed memory, to within half a percent.
class Distribution {
public:
    void add(double ms);
    std::optional<Percentiles> percentiles() const;

private:
    std::array<std::uint32_t, 2000> buckets_{};
    std::uint64_t count_ = 0;
};

// Measures events a second, over the last two seconds.
class RateMeter {
public:
    void tick(TimePoint at = SteadyClock::now());
    double rate(TimePoint now = SteadyClock::now()) const;

private:
    std::array<TimePoint, 256> times_{};
    std::size_t count_ = 0;
};

enum class Stage : std::uint8_t { Source, Pipeline, Display, Recorder };

struct StageCounts {
    std::uint64_t passed = 0;
    std::uint64_t dropped = 0;
    double fps = 0;
    double droppedPerSecond = 0;
};

struct NamedTime {
    std::string name;
    Percentiles ms;
    bool isCurrent = true;
};

struct StepTime {
    std::string step;
    double ms;    // This is the median.
    bool isFused; // The time is that of a pass that did other steps' work too.
    std::vector<PartTime> parts{};
};

// Keeps the engine's time for one piece of work: by pass, by step, and for each way in which it has been
// done. It starts again when the views, the size or the settings change, because the times could not be
// compared.
class Breakdown {
public:
    void add(const Result& result);

    std::vector<NamedTime> passes() const;
    std::vector<StepTime> steps() const;
    std::vector<NamedTime> ways() const;

private:
    struct StepTimes {
        Distribution ms;
        bool isFused = false;
        std::vector<PartTime> parts; // These times are running averages.
    };

    Chain chain_;
    Views views_;
    Size size_;
    std::string way_; // This is text such as "zero-copy, fused".
    std::vector<std::pair<std::string, Distribution>> passes_;
    std::map<std::string, StepTimes> steps_;
    std::map<std::string, Distribution> ways_;
};

struct StatisticsSnapshot {
    std::array<StageCounts, 4> stages{};
    StageCounts usb{}; // Only its drops are counted.
    std::array<std::uint64_t, lossNames.size()> losses{};
    std::optional<Percentiles> gpuMs{};
    std::optional<Percentiles> decodeMs{}; // This is the time to decode JPEGs.
    std::optional<Percentiles> scalingMs{};
    std::optional<Percentiles> waitingMs{};
    std::optional<Percentiles> processMs{};
    std::optional<Percentiles> paintMs{};
    std::optional<Percentiles> latencyMs{};
    // These are the GPU's times, or else the CPU's. The oldest comes first.
    std::vector<double> recentEngineMs{};
    std::vector<NamedTime> passes{};
    std::vector<StepTime> steps{};
    std::vector<NamedTime> ways{};
    double recentDecodeMs = 0;
    double recentLatencyMs = 0;
    std::shared_ptr<const EngineStatus> engine{}; // This is null before the first frame.

    const StageCounts& operator[](Stage stage) const { return stages.at(static_cast<std::size_t>(stage)); }
    std::uint64_t totalDropped() const;
};

// Threads: any.
class Statistics {
public:
    static constexpr std::size_t recentCount = 120;

    // `onChange` is called after each change, on the thread that made it, and must not call back.
    explicit Statistics(std::function<void()> onChange = [] {}) : onChange_(std::move(onChange)) {}

    void countPassed(Stage stage);
    void countDropped(Stage stage);
    void countLoss(Loss loss, std::uint64_t count);
    void countDamagedAfterAll(); // Call this for a frame that has already been counted as captured.
    void addDecode(double ms, bool isJpeg);
    void addResult(const Result& result);
    void addPaint(double paintMs, double latencyMs);

    StatisticsSnapshot snapshot() const;

private:
    struct Counters {
        StageCounts totals;
        RateMeter passing;
        RateMeter dropping;
    };

    std::function<void()> onChange_;
    mutable std::mutex mutex_;
    std::array<Counters, 4> stages_{};
    RateMeter usbLosses_;
    Distribution gpu_;
    Distribution decode_;
    Distribution scaling_;
    Distribution waiting_;
    Distribution process_;
    Distribution paint_;
    Distribution latency_;
    Breakdown breakdown_;
    StatisticsSnapshot recent_;
};

} // namespace kernelcam
