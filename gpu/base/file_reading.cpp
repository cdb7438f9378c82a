#include "base/file_reading.h"

#include "base/text.h"

#include <fmt/format.h>

#include <array>
#include <fstream>

namespace kernelcam {
namespace {

bool meansNoRoom(int errorNumber)
{
#ifdef EDQUOT // Windows has no such number.
    if (errorNumber == EDQUOT)
        return true;
#endif
    return errorNumber == ENOSPC || errorNumber == EFBIG;
}

} // namespace

void failOnFile(std::string_view verb, const std::filesystem::path& path, int errorNumber)
{
    std::string_view remedy = "Check the path.";
    if (errorNumber == EACCES || errorNumber == EPERM || errorNumber == EROFS)
        remedy = "Check its permissions, or choose another place.";
    else if (meansNoRoom(errorNumber))
        remedy = "Free some space, or choose another disk.";
    else if (errorNumber == EEXIST)
        remedy = "Choose another name, or add --overwrite.";
    const std::string message = fmt::format("Cannot {} {}: {}. {}", verb, inQuotes(path.string()),
                                            std::generic_category().message(errorNumber), remedy);
    if (errorNumber == EEXIST)
        throw FileExists(message);
    throw Error(message);
}

std::string readFile(const std::filesystem::path& path, std::size_t limit)
{
    std::ifstream file(path, std::ios::binary);
    std::string bytes;
    for (std::array<char, 1 << 16> block; file && bytes.size() < limit;) {
        file.read(block.data(), static_cast<std::streamsize>(std::min(block.size(), limit - bytes.size())));
        bytes.append(block.data(), file.gcount());
    }
    if (!file.is_open() || file.bad())
        failOnFile("read", path, errno);
    return bytes;
}

std::string readNamedFile(const std::filesystem::path& path, std::size_t limit)
try {
    return readFile(path, limit);
} catch (const Error& error) {
    throw UsageError(error.what());
}

} // namespace kernelcam
