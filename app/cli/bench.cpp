#include "base/error.h"
#include "bench/race.h"
#include "cli/bench_video.h"
#include "cli/commands.h"
#include "common/log.h"
#include "cpu/simd.h"
#include "cpu/threads.h"
#include "filters/person/model_file.h"
#include "run/json_output.h"

#include <opencv2/core/utility.hpp>

namespace kernelcam {
namespace {

using Standings = std::vector<std::pair<const Workload*, BenchResults>>;

std::optional<GpuInfo> workingGpu(const CommandLine& line)
{
    const int index = line.engine.gpu;
    const EngineStatus status =
        Engine({.backend = line.gpuOnly ? Backend::Cuda : Backend::Auto, .gpu = index}).status();
    if (status.onGpu)
        return listGpus().at(index);
    logWarning("Timing the CPU only. " + status.fallbackReason);
    return std::nullopt;
}

void printRows(const Workload& workload, const BenchResults& results)
{
    for (const auto& [size, engine, median, p99, wall] : results) {
        fmt::print("{:<37}{:<11}{:<16}{:>13.1f}{:>13.1f}{:>13.1f}{:>13}\n", workload.name, formatMode({size}),
                   engine, median, p99, wall,
                   results.back().engine == "opencv" ? fmt::format("{:.1f}", results.back().medianUs / median)
                                                     : "");
    }
    std::fflush(stdout);
}

void printVerdicts(const Standings& standings)
{
    fmt::print("\nThe GPU's speed over the CPU's, from host memory to host memory\n{:<15}", "workload");
    for (const Size size : sizesIn(standings.front().second))
        fmt::print("{:>11}", formatMode({size}));
    for (const auto& [workload, results] : standings) {
        if (!gpuLeadAt(results, results.front().size))
            continue;
        fmt::print("\n{:<15}", workload->name);
        for (const Size size : sizesIn(results))
            fmt::print("{:>10.1f}x", gpuLeadAt(results, size).value_or(0));
        fmt::print("   {}", verdictOn(results));
    }
    fmt::print("\n");
}

Json reportOf(const Standings& standings, const std::optional<GpuInfo>& gpu, const std::string& cpu)
{
    Json report{{"gpu", gpu ? Json(gpu->name) : Json()}, {"cpu", cpu}, {"threads", cpuThreadCount()}};
    for (const auto& [workload, results] : standings) {
        for (const auto& [size, engine, median, p99, wall] : results) {
            report["results"].push_back({{"workload", workload->name},
                                         {"size", formatMode({size})},
                                         {"engine", engine},
                                         {"median_us", toThreeDecimals(median)},
                                         {"p99_us", toThreeDecimals(p99)},
                                         {"wall_us", toThreeDecimals(wall)}});
        }
        const std::optional<Size> from = gpuWinsFrom(results);
        report["gpu_wins_from"][std::string(workload->name)] = from ? Json(formatMode({*from})) : Json();
    }
    return report;
}

} // namespace

int runBench(const CommandLine& line)
{
    std::vector<Workload> workloads = line.workloads.empty() ? allWorkloads() : std::vector<Workload>();
    for (const std::string& name : line.workloads) {
        for (const Workload& workload :
             name == videoWorkload().name ? std::vector{videoWorkload()} : findWorkloads(name)) {
            if (std::ranges::count(workloads, workload.name, &Workload::name) == 0)
                workloads.push_back(workload);
        }
    }
    if (std::error_code ignored;
        contains(line.workloads, "filters") && !std::filesystem::exists(cachedPersonModel(), ignored)) {
        logWarning("The filter person is left out, because its model has not been downloaded.");
        std::erase_if(workloads,
                      [](const Workload& workload) { return workload.name.starts_with("filters/person/"); });
    }
    if (line.limitsToAvx2)
        limitToAvx2();
    const auto limit = limitCpuThreads(line.threads > 0 ? line.threads : cpuThreadCount());
    cv::setNumThreads(cpuThreadCount());
    const RaceTerms terms{line.source.value_or(""), line.learningFrames, workingGpu(line), line.gpuOnly};
    const std::string cpu = Engine({.backend = Backend::Cpu}).status().device;
    if (!line.json) {
        fmt::print("{}{}; OpenCV {}\n\n{:<37}{:<11}{:<16}{:>13}{:>13}{:>13}{:>13}\n",
                   terms.gpu ? terms.gpu->name + "; " : "", cpu, CV_VERSION, "workload", "size", "engine",
                   "median us", "p99 us", "wall us", "x OpenCV");
    }

    Standings standings;
    for (const Workload& workload : workloads) {
        BenchResults& all = standings.emplace_back(&workload, BenchResults{}).second;
        const bool isVideo = workload.name == videoWorkload().name;
        const auto usualSizes = isVideo || !workload.timedStep.empty()
                                    ? std::span(usualBenchSizes).subspan(2, 1)
                                    : std::span<const Size>(usualBenchSizes);
        for (const Size size : line.sizes.empty() ? usualSizes : line.sizes) {
            const BenchResults results = isVideo ? raceVideo(size, terms) : race(workload, size, terms);
            all.insert(all.end(), results.begin(), results.end());
            if (!line.json)
                printRows(workload, results);
        }
    }
    if (line.json)
        printJson(reportOf(standings, terms.gpu, cpu));
    else if (terms.gpu && !terms.gpuOnly)
        printVerdicts(standings);
    return exitDone;
}

} // namespace kernelcam
