#include "bench/race.h"
#include "cli/commands.h"
#include "cli/json_output.h"
#include "common/log.h"
#include "core/error.h"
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

// OpenCV takes minutes over the others at the larger sizes.
std::vector<Size> usualSizes(const Workload& workload)
{
    if (workload.name == "edges")
        return {{640, 480}, {1280, 720}, {1920, 1080}, {3840, 2160}};
    return {{640, 480}, {1920, 1080}};
}

} // namespace

int runBench(const CommandLine& line)
{
    std::vector<const Workload*> workloads;
    for (const std::string& name :
         line.workloads.empty() ? std::vector<std::string>{"edges"} : line.workloads)
        addMissing(workloads, {&findWorkload(name)});
    const auto limit = limitCpuThreads(line.threads > 0 ? line.threads : cpuThreadCount());
    cv::setNumThreads(cpuThreadCount());
    const std::optional<GpuInfo> gpu = workingGpu(line.engine.gpu);
    const std::string cpu = Engine({.backend = Backend::Cpu}).status().device;
    if (!line.json) {
        fmt::print("{}{}; OpenCV {}\n\n{:<15}{:<11}{:<16}{:>11}{:>11}{:>11}{:>11}\n",
                   gpu ? gpu->name + "; " : "", cpu, CV_VERSION, "workload", "size", "engine", "median us",
                   "p99 us", "wall us", "x OpenCV");
    }

    Json rows = Json::array();
    for (const Workload* workload : workloads) {
        for (const Size size : line.sizes.empty() ? usualSizes(*workload) : line.sizes) {
            const std::string sizeName = formatMode({size});
            const std::vector<BenchResult> results = race(*workload, line.source.value_or(""), size, gpu);
            for (const auto& [engine, median, p99, wall] : results) {
                rows.push_back({{"workload", workload->name},
                                {"size", sizeName},
                                {"engine", engine},
                                {"median_us", toThreeDecimals(median)},
                                {"p99_us", toThreeDecimals(p99)},
                                {"wall_us", toThreeDecimals(wall)}});
                if (!line.json) {
                    fmt::print("{:<15}{:<11}{:<16}{:>11.1f}{:>11.1f}{:>11.1f}{:>11}\n", workload->name,
                               sizeName, engine, median, p99, wall,
                               workload->makePeer != nullptr
                                   ? fmt::format("{:.1f}", results.back().medianUs / median)
                                   : "");
                }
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
