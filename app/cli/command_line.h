#pragma once

#include "engine/engine.h"
#include "record/recording_options.h"
#include "source/mode.h"

namespace kernelcam {

enum class Command : std::uint8_t { Window, Process, Devices, Params, Bench, Doctor };

enum ExitStatus : std::uint8_t { exitDone = 0, exitFailed = 1, exitUsage = 2, exitInterrupted = 130 };

struct CommandLine {
    Command command = Command::Window;
    bool json = false;
    bool verbose = false;

    std::optional<std::string> source{};
    Mode mode{};
    Assignments preset{};
    Assignments assignments{}; // A second edit, which wins over the preset.
    Views views{};             // Empty unless chosen.
    EngineOptions engine{};
    std::optional<std::uint64_t> frames{};
    std::optional<double> duration{};
    std::string stats{};
    std::vector<RecordingOptions> outputs{}; // A video or images, a take, or both.

    bool fullscreen = false;
    std::size_t historyMib = 512;
    Path screenshot{};

    std::vector<std::string> workloads{};
    std::vector<Size> sizes{};
    int learningFrames = 60;
    bool gpuOnly = false;
    int threads = 0; // 0 for all.
};

// Empty once it has printed the help or the version. Throws UsageError.
std::optional<CommandLine> parseCommandLine(std::vector<std::string> arguments);

} // namespace kernelcam
