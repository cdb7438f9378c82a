#include "common/files.h"

#include "common/new_file.h"
#include "core/error.h"
#include "core/text.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>

namespace kernelcam {

void failOnFile(std::string_view verb, const Path& path, int errorNumber)
{
    std::string_view remedy = "Check the path.";
    if (errorNumber == EACCES || errorNumber == EPERM || errorNumber == EROFS)
        remedy = "Check its permissions, or choose another place.";
    else if (errorNumber == ENOSPC || errorNumber == EDQUOT || errorNumber == EFBIG)
        remedy = "Free some space, or choose another disk.";
    else if (errorNumber == EEXIST)
        remedy = "Choose another name, or add --overwrite.";
    const std::string message = fmt::format("Cannot {} {}: {}. {}", verb, inQuotes(path.string()),
                                            systemMessage(errorNumber), remedy);
    if (errorNumber == EEXIST)
        throw FileExists(message);
    throw Error(message);
}

Descriptor::~Descriptor()
{
    if (number_ >= 0)
        close(number_);
}

std::string systemMessage(int errorNumber)
{
    return std::generic_category().message(errorNumber);
}

std::string readFile(const Path& path, std::size_t limit)
{
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file)
        failOnFile("read", path, errno);
    std::string bytes;
    std::array<char, 1 << 16> block;
    while (bytes.size() < limit) {
        const ssize_t count = read(file.get(), block.data(), std::min(block.size(), limit - bytes.size()));
        if (count == 0)
            break;
        if (count > 0)
            bytes.append(block.data(), count);
        else if (errno != EINTR)
            failOnFile("read", path, errno);
    }
    return bytes;
}

void checkReadable(const Path& path)
{
    if (readFile(path, 1).empty())
        throw Error(fmt::format("{} is empty. Copy or download it again.", inQuotes(path.string())));
}

Path resolved(const Path& path)
{
    // Once "missing/.." is gone, what is left may hold more links. A link to nowhere is followed too.
    constexpr int mostLinks = 40;
    std::error_code ignored;
    Path place = std::filesystem::absolute(path.empty() ? "." : path, ignored);
    for (int round = 0; round < mostLinks; ++round) {
        std::error_code error;
        Path next = std::filesystem::weakly_canonical(place, error);
        if (!error && std::filesystem::is_symlink(next, ignored))
            next = next.parent_path() / std::filesystem::read_symlink(next, ignored);
        if (error || next == place)
            break;
        place = std::move(next);
    }
    return place;
}

void writeAll(const Descriptor& file, std::span<const std::uint8_t> bytes, const Path& path)
{
    while (!bytes.empty()) {
        const ssize_t count = write(file.get(), bytes.data(), bytes.size());
        if (count >= 0)
            bytes = bytes.subspan(count);
        else if (errno != EINTR)
            failOnFile("write", path, errno);
    }
}

void writeToStandardOutput(std::string_view bytes)
{
    if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size() || std::fflush(stdout) != 0)
        failOnFile("write", "standard output", errno);
}

void writeFile(const Path& path, std::string_view bytes, IfExists ifExists)
{
    NewFile file(path, ifExists, NewFile::IfUnfinished::Discard);
    writeAll(file.descriptor(), {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()}, path);
    file.finish();
}

void prepareFolder(const Path& folder)
{
    const Path place = resolved(folder);
    const Path shown = folder.empty() ? "." : folder;
    std::error_code error;
    std::filesystem::create_directories(place, error);
    if (error)
        failOnFile("create the folder", shown, error.value());
    if (access(place.c_str(), W_OK | X_OK) != 0)
        failOnFile("write in the folder", shown, errno);
    NewFile::clearScratchFiles(place);
}

} // namespace kernelcam
