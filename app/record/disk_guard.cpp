#include "record/disk_guard.h"

#include "base/text.h"
#include <algorithm>
#include <fmt/format.h>
#include <utility>

namespace kernelcam {

std::string DiskGuard::check(const Path& file, std::uint64_t bytes, double seconds)
{
    const Path folder = std::filesystem::absolute(file).parent_path();
    std::error_code error;
    const std::filesystem::space_info disk = diskSpace_(folder, error);
    largestGrowth_ = std::max(largestGrowth_, bytes - std::exchange(bytes_, bytes));
    if (error || disk.capacity == 0)
        return {};

    const std::uint64_t reserve = std::min<std::uint64_t>(disk.capacity / 20, 200 << 20) + 2 * largestGrowth_;
    if (disk.available < reserve) {
        throw Error(
            fmt::format("The recording stopped, because the disk of {} is nearly full. What was recorded is "
                        "kept. Free some space.",
                        inQuotes(folder.string())));
    }
    const auto aMinute =
        static_cast<std::uint64_t>(isLive_ ? 60 * static_cast<double>(bytes) / std::max(seconds, 1.0) : 0);
    if (disk.available >= 3 * reserve + aMinute || std::exchange(hasWarned_, true))
        return {};
    return fmt::format(
        "The disk of {} is low on space: {} MB are left. The recording will stop before it is full.",
        inQuotes(folder.string()), disk.available / 1000000);
}

} // namespace kernelcam
