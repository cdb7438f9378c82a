#include "support/sandbox.h"

#include "common/footprint.h"
#include "common/log.h"
#include "common/main_thread.h"
#include "cpu/threads.h"

#include <opencv2/core/utility.hpp>

#include <fstream>
#include <thread>

namespace kernelcam::test {

namespace fs = std::filesystem;

Sandbox::Sandbox() : previous_(fs::current_path())
{
    std::string pattern = (fs::temp_directory_path() / "kernelcam-test-XXXXXX").string();
    if (mkdtemp(pattern.data()) == nullptr)
        throw std::system_error(errno, std::generic_category());
    folder_ = fs::canonical(pattern);
    fs::permissions(folder_, fs::perms::others_read | fs::perms::others_exec, fs::perm_options::add);
    fs::current_path(folder_);
    fs::create_directory("dev");
    setenv("HOME", folder_.c_str(), 1);
    setenv("KERNELCAM_DEVICE_DIR", (folder_ / "dev").c_str(), 1);
    setenv("QT_QPA_PLATFORM", "offscreen", 1);
    setenv("DBUS_SESSION_BUS_ADDRESS", ("unix:path=" + (folder_ / "bus").string()).c_str(), 1);
    setenv("PULSE_SERVER", ("unix:" + (folder_ / "pulse/native").string()).c_str(), 1);
    setenv("KERNELCAM_MODEL_URL", (folder_ / "no-model").c_str(), 1); // No test may ask the real address.
    for (const char* name :
         {"XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME", "http_proxy", "HTTP_PROXY"})
        unsetenv(name);
    cv::setNumThreads(cpuThreadCount());
    claimMainThread();
    limitFootprint();
    startLogging();
}

Sandbox::~Sandbox()
{
    std::error_code ignored;
    fs::current_path(previous_, ignored);
    fs::remove_all(folder_, ignored);
}

bool eventually(const std::function<bool()>& condition)
{
    const auto giveUp = std::chrono::steady_clock::now() + std::chrono::seconds(30);
    while (!condition()) {
        if (std::chrono::steady_clock::now() > giveUp)
            return false;
        sleepFor(0.002);
    }
    return true;
}

void sleepFor(double seconds)
{
    std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
}

int entriesIn(const Path& folder)
{
    return static_cast<int>(std::distance(fs::directory_iterator(folder), {}));
}

double residentMib()
{
    std::size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return static_cast<double>(pages * sysconf(_SC_PAGESIZE)) / 0x1p20;
}

void writeText(const Path& path, std::string_view text)
{
    writeFile(path, text, IfExists::Replace);
}

std::string textOf(const Path& path)
{
    return readFile(path, SIZE_MAX);
}

} // namespace kernelcam::test
