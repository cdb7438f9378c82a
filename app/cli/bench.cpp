#include "bench/edge_bench.h"
#include "cli/commands.h"
#include "cli/json_output.h"
#include "common/log.h"
#include "core/error.h"
#include "core/text.h"
#include "cpu/threads.h"

#include <opencv2/core/utility.hpp>

namespace kernelcam {
namespace {

std::optional<GpuInfo> workingGpu(int index)
{
    const EngineStatus status = Engine({.gpu = index}).status();
    if (status.onGpu)
        return listGpus().at(index);
    logWarning("Timing the CPU only. " + status.fallbackReason);
    return std::nullopt;
}

} // namespace

int runBench(const CommandLine& line)
{
    for (const std::string& workload : line.workloads) {
        if (workload != "edges")
            throw UsageError(
                fmt::format("There is no workload {}. The only one is edges.", inQuotes(workload)));
    }
    const auto limit = limitCpuThreads(line.threads > 0 ? line.threads : cpuThreadCount());
    cv::setNumThreads(cpuThreadCount());
    const std::optional<GpuInfo> gpu = workingGpu(line.engine.gpu);
    const std::string cpu = Engine({.backend = Backend::Cpu}).status().device;
    if (!line.json) {
        fmt::print("{}{}; OpenCV {}\n\n{:<10}{:<11}{:<16}{:>11}{:>11}{:>11}\n", gpu ? gpu->name + "; " : "",
                   cpu, CV_VERSION, "workload", "size", "engine", "median us", "p99 us", "x OpenCV");
    }

    Json rows = Json::array();
    for (const Size size : line.sizes.empty()
                               ? std::vector<Size>{{640, 480}, {1280, 720}, {1920, 1080}, {3840, 2160}}
                               : line.sizes) {
        const std::string sizeName = formatMode({size});
        const std::vector<BenchResult> results = benchEdges(size, gpu);
        for (const auto& [engine, median, p99] : results) {
            rows.push_back({{"workload", "edges"},
                            {"size", sizeName},
                            {"engine", engine},
                            {"median_us", toThreeDecimals(median)},
                            {"p99_us", toThreeDecimals(p99)}});
            if (!line.json) {
                fmt::print("{:<10}{:<11}{:<16}{:>11.1f}{:>11.1f}{:>11.1f}\n", "edges", sizeName, engine,
                           median, p99, results.back().medianUs / median);
            }
        }
    }
    if (line.json)
        printJson({{"gpu", gpu ? Json(gpu->name) : Json()},
                   {"cpu", cpu},
                   {"threads", cpuThreadCount()},
                   {"results", rows}});
    return exitDone;
}

} // namespace kernelcam
