#include "base/error.h"
#include "cli/commands.h"
#include "common/footprint.h"
#include "common/log.h"
#include "common/main_thread.h"
#include "common/secrets.h"
#include "common/stray_threads.h"
#include "cuda/limits.h"
#include "run_window.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace kernelcam {
namespace {

int run(const std::vector<std::string>& arguments)
{
    claimMainThread();
    limitFootprint();
    keepPinnedPagesFromChildren();
    // CUDA would otherwise load each kernel as it is first launched, and so stall the first frame of each
    // workspace.
    setenv("CUDA_MODULE_LOADING", "EAGER", 0);
    startLogging();
    try {
        const std::optional<CommandLine> line = parseCommandLine(arguments);
        if (!line)
            return exitDone;
        if (line->verbose)
            logVerbosely();
        switch (line->command) {
        case Command::Process: return runProcess(*line);
        case Command::Check: return runCheck(*line);
        case Command::Devices: return runDevices(*line);
        case Command::Params: return runParams(*line);
        case Command::Bench: return runBench(*line);
        case Command::Doctor: return runDoctor(*line);
        case Command::Window: break;
        }
        return runWindow(*line);
    } catch (const UsageError& error) {
        logError(error.what());
        return exitUsage;
    } catch (const std::bad_alloc&) {
        logError(
            "There is not enough memory. Use a smaller picture or fewer views, or close other programs.");
        return exitFailed;
    } catch (const std::exception& error) {
        if (std::ferror(stdout) == 0) // Otherwise main() reports the failure, in better words.
            logError(error.what());
        return exitFailed;
    }
}

} // namespace
} // namespace kernelcam

int main(int argc, char** argv)
{
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    for (char* argument : std::span(argv, argc)) // Anyone can read these in the list of processes.
        kernelcam::hideSecretsIn({argument, std::strlen(argument)});

    int status = kernelcam::run(arguments);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
        kernelcam::logError("Cannot write to standard output. Check that its disk has room, or that its "
                            "reader is still there.");
        status = kernelcam::exitFailed;
    }
    if (kernelcam::anyThreadLeftBehind) {
        std::fflush(nullptr);
        std::_Exit(status);
    }
    return status;
}
