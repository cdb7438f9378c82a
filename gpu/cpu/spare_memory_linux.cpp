#include "cpu/cpu_buffer.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>

namespace kernelcam {
namespace {

// The number after `key`, or the first one if that is empty.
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

std::size_t CpuBuffer::spareBytes()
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

} // namespace kernelcam
