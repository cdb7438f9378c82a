#include "base/error.h"
#include "cli/commands.h"
#include "run/json_output.h"
#include "source/camera/camera_list.h"

#include <fmt/ranges.h>

namespace kernelcam {
namespace {

Json describe(const CameraInfo& camera)
{
    Json modes = Json::array();
    for (const Mode& mode : camera.modes) {
        modes.push_back({{"width", mode.size.width},
                         {"height", mode.size.height},
                         {"fps", toThreeDecimals(mode.fps)},
                         {"format", mode.format}});
    }
    return {{"path", camera.path.string()},
            {"id", camera.id},
            {"name", camera.name},
            {"modes", modes},
            {"problem", camera.problem.empty() ? Json() : Json(camera.problem)}};
}

void print(const CameraInfo& camera)
{
    fmt::print("  {}  {}\n    id: {}\n", camera.path.string(), camera.name, camera.id);
    if (!camera.problem.empty())
        fmt::print("    {}\n", camera.problem);
    if (const auto mode = chooseMode(camera.modes, {}))
        fmt::print("    default mode: {}\n", formatMode(*mode));

    // There is one line for each format and size, with all its rates.
    std::map<std::tuple<std::string, int, int>, std::vector<double>> rates;
    for (const Mode& mode : camera.modes)
        rates[{mode.format, -mode.size.width, -mode.size.height}].push_back(mode.fps);
    for (const auto& [key, fps] : rates) {
        const auto& [format, width, height] = key;
        fmt::print("    {:<5}{:>10} at {:.4g}\n", format, fmt::format("{}x{}", -width, -height),
                   fmt::join(fps, ", "));
    }
}

} // namespace

int runDevices(const CommandLine& line)
{
    const std::vector<CameraInfo> cameras = listCameras(WithModes::Yes);
    std::vector<GpuInfo> gpus;
    std::string whyNoGpu;
    try {
        gpus = listGpus();
    } catch (const CudaError& error) {
        whyNoGpu = error.what();
    }

    if (line.json) {
        Json json{
            {"cameras", Json::array()}, {"unlisted_cameras", unlistedCameras()}, {"gpus", Json::array()}};
        for (const CameraInfo& camera : cameras)
            json["cameras"].push_back(describe(camera));
        for (const GpuInfo& gpu : gpus) {
            json["gpus"].push_back({{"index", gpu.index},
                                    {"name", gpu.name},
                                    {"compute_capability", gpu.architecture},
                                    {"memory_mib", gpu.memoryBytes >> 20},
                                    {"zero_copy", gpu.mapsHostMemory}});
        }
        printJson(json);
        return exitDone;
    }
    fmt::print("Cameras\n{}", cameras.empty() ? "  None is connected.\n" : "");
    std::ranges::for_each(cameras, print);
    for (const std::string& message : unlistedCameras())
        fmt::print("  {}\n", message);
    fmt::print("GPUs\n{}", gpus.empty() ? "  " + whyNoGpu + "\n" : "");
    for (const GpuInfo& gpu : gpus)
        fmt::print("  {}  {}, compute capability {}, {} MiB\n", gpu.index, gpu.name, gpu.architecture,
                   gpu.memoryBytes >> 20);
    return exitDone;
}

} // namespace kernelcam
