#include "common/files.h"

#include "base/error.h"
#include "base/text.h"
#include "common/new_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>

namespace kernelcam {

Descriptor::~Descriptor()
{
    if (number_ >= 0)
        close(number_);
}

std::string systemMessage(int errorNumber)
{
    return std::generic_category().message(errorNumber);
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
