#pragma once

#include "run/run_options.h"

namespace kernelcam {

enum class Command : std::uint8_t { Window, Process, Devices, Params, Bench, Doctor, Check };

enum ExitStatus : std::uint8_t { exitDone = 0, exitFailed = 1, exitUsage = 2, exitInterrupted = 130 };

enum class Decoder : std::uint8_t { Auto, Cpu };

struct CommandLine : RunOptions {
    Command command = Command::Window;
    bool json = false;
    bool verbose = false;
    Decoder decoder = Decoder::Auto;

    std::vector<std::string> checkedFiles{};
    std::string against{};
    int tolerance = 0;
    int margin = 0;

    std::vector<std::string> workloads{};
    std::vector<Size> sizes{};
    int learningFrames = 60;
    bool gpuOnly = false;
    bool limitsToAvx2 = false;
    int threads = 0; // 0 means all of them.
};

// Returns nothing if it has printed the help or the version. Throws UsageError.
std::optional<CommandLine> parseCommandLine(std::vector<std::string> arguments);

} // namespace kernelcam
