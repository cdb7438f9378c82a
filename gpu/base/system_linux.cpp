#include "base/system.h"

#include <pthread.h>
#include <pwd.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <new>
#include <optional>

namespace kernelcam {
namespace {

// Returns the number after `key` in a file, or the file's first number if `key` is empty.
std::optional<std::size_t> numberIn(const std::filesystem::path& path, std::string_view key = {})
{
    std::ifstream file(path);
    file.imbue(std::locale::classic());
    for (std::string word; !key.empty() && word != key && file >> word;) {
    }
    std::size_t number = 0;
    return file >> number ? std::optional(number) : std::nullopt;
}

} // namespace

std::uint8_t* allocatePages(std::size_t bytes)
{
    constexpr std::size_t hugePage = 2 << 20;
    const std::size_t slack = bytes >= hugePage ? hugePage : 0;
    void* memory = mmap(nullptr, bytes + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        throw std::bad_alloc();
    auto* first = static_cast<std::uint8_t*>(memory);
    if (slack == 0)
        return first;

    // Huge pages save the CPU and the GPU most address translations. They need an aligned start.
    const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(first) % hugePage;
    if (skipped > 0)
        munmap(first, skipped);
    munmap(first + skipped + bytes, slack - skipped);
    madvise(first + skipped, bytes, MADV_HUGEPAGE);
    return first + skipped;
}

void releasePages(std::uint8_t* pages, std::size_t bytes)
{
    munmap(pages, bytes);
}

std::size_t spareHostBytes()
{
    constexpr std::size_t unknown = std::numeric_limits<std::size_t>::max() / 1024;
    std::size_t spare = 1024 * numberIn("/proc/meminfo", "MemAvailable:").value_or(unknown);

    std::string membership;
    std::getline(std::ifstream("/proc/self/cgroup"), membership);
    std::filesystem::path group = membership.starts_with("0::/") ? membership.substr(4) : "";
    for (bool more = true; more; group = group.parent_path()) {
        const std::filesystem::path folder = "/sys/fs/cgroup" / group;
        if (const auto limit = numberIn(folder / "memory.max"))
            spare = std::min(spare,
                             *limit - std::min(*limit, numberIn(folder / "memory.stat", "anon").value_or(0)));
        more = group.has_relative_path();
    }
    return spare;
}

bool isForkedChild()
{
    static bool isChild = false;
    [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, [] { isChild = true; });
    return isChild;
}

std::filesystem::path homeFolder()
{
    if (const char* home = std::getenv("HOME"); home != nullptr && home[0] != '\0')
        return home;
    const passwd* user = getpwuid(getuid());
    return user != nullptr ? user->pw_dir : "/";
}

std::filesystem::path userCacheFolder()
{
    const char* chosen = std::getenv("XDG_CACHE_HOME");
    return chosen != nullptr && chosen[0] == '/' ? chosen : homeFolder() / ".cache";
}

std::filesystem::path userSettingsFolder()
{
    const char* chosen = std::getenv("XDG_CONFIG_HOME");
    return chosen != nullptr && chosen[0] == '/' ? chosen : homeFolder() / ".config";
}

} // namespace kernelcam
