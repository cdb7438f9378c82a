#include "common/files.h"

#include "core/error.h"
#include "core/text.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <atomic>

namespace kernelcam {
namespace {

[[noreturn]] void fail(std::string_view verb, const Path& path, int errorNumber)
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

} // namespace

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
        fail("read", path, errno);
    std::string bytes;
    std::array<char, 1 << 16> block;
    while (bytes.size() < limit) {
        const ssize_t count = read(file.get(), block.data(), std::min(block.size(), limit - bytes.size()));
        if (count == 0)
            break;
        if (count > 0)
            bytes.append(block.data(), count);
        else if (errno != EINTR)
            fail("read", path, errno);
    }
    return bytes;
}

void checkReadable(const Path& path)
{
    if (readFile(path, 1).empty())
        throw Error(fmt::format("{} is empty. Copy or download it again.", inQuotes(path.string())));
}

Descriptor createFile(const Path& path, IfExists ifExists)
{
    const int policy = ifExists == IfExists::Replace ? O_TRUNC : O_EXCL;
    Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | policy, 0666));
    if (!file)
        fail("create", path, errno);
    return file;
}

void writeAll(const Descriptor& file, std::span<const std::uint8_t> bytes, const Path& path)
{
    while (!bytes.empty()) {
        const ssize_t count = write(file.get(), bytes.data(), bytes.size());
        if (count >= 0)
            bytes = bytes.subspan(count);
        else if (errno != EINTR)
            fail("write", path, errno);
    }
}

Path scratchPathBeside(const Path& path)
{
    static std::atomic<unsigned> count = 0;
    return path.parent_path() / fmt::format(".kernelcam-{}-{}.part", getpid(), count++);
}

void writeFile(const Path& path, std::string_view bytes, IfExists ifExists)
{
    const bool replacing = ifExists == IfExists::Replace;
    const Path written = replacing ? scratchPathBeside(path) : path;
    const Descriptor file = createFile(written, ifExists);
    try {
        writeAll(file, {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()}, path);
        if (replacing && rename(written.c_str(), path.c_str()) != 0)
            fail("replace", path, errno);
    } catch (const Error&) {
        unlink(written.c_str());
        throw;
    }
}

void prepareFolder(const Path& folder)
{
    const Path place = folder.empty() ? "." : folder;
    std::error_code error;
    std::filesystem::create_directories(place, error);
    if (error)
        fail("create the folder", place, error.value());
    const Path probe = scratchPathBeside(place / "probe");
    if (!Descriptor(open(probe.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600)))
        fail("write in the folder", place, errno);
    unlink(probe.c_str());
}

} // namespace kernelcam
