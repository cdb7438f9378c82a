#include "user_code/gallery.h"

#include "base/file_reading.h"
#include "base/lists.h"
#include "base/paths.h"
#include "base/text.h"
#include "user_code/reading/sources.h"

#include <algorithm>
#include <filesystem>
#include <fmt/format.h>

namespace kernelcam {
namespace {

std::string loadFromGallery(std::string_view name)
{
    std::string names;
    for (const auto& [title, text] : galleryKernels()) {
        if (title == lowerCase(name))
            return std::string(text);
        names += fmt::format("{}{}", names.empty() ? "" : ", ", title);
    }
    throw UsageError(fmt::format("The gallery has no kernel {}. Give one of {}.", inQuotes(name), names));
}

std::string withPlainLineEnds(std::string text)
{
    if (text.starts_with("\xEF\xBB\xBF"))
        text.erase(0, 3);
    if (text.find('\n') == std::string::npos)
        std::ranges::replace(text, '\r', '\n');
    std::erase(text, '\r');
    return text;
}

} // namespace

std::span<const Example> galleryKernels()
{
    static constexpr std::array kernels{
#include "gallery_kernels.inc"
    };
    return kernels;
}

std::string locateKernel(const std::string& name, const std::string& folder)
{
    return name.starts_with(galleryPrefix) ? name : locateFile(name, folder);
}

std::string loadKernel(const std::string& located)
{
    if (located.starts_with(galleryPrefix))
        return loadFromGallery(std::string_view(located).substr(galleryPrefix.size()));

    // A preset can name any file, and what is read ends up in snapshots, so only code may be read.
    const std::filesystem::path path = located;
    if (lowerCase(path.extension().string()) != ".cu")
        throw UsageError(
            fmt::format("{} is not the name of a kernel. It must end in .cu.", inQuotes(located)));
    std::error_code error;
    if (!std::filesystem::is_regular_file(path, error))
        throw UsageError(fmt::format("Cannot read {}: {}.", inQuotes(located),
                                     error ? error.message() : "it is not a file"));
    std::string text = readNamedFile(path, maxCodeBytes + 1);
    if (text.size() > maxCodeBytes)
        throw UsageError(fmt::format("{} is over {} KiB, which is too large for a kernel.", inQuotes(located),
                                     maxCodeBytes >> 10));
    if (text.find('\0') != std::string::npos)
        throw UsageError(fmt::format("{} is not text in UTF-8. If it is in UTF-16, save it again as UTF-8.",
                                     inQuotes(located)));
    return withPlainLineEnds(std::move(text));
}

std::string withHeadersBeside(const std::string& text, const std::string& located)
{
    std::string program = text;
    std::vector<std::string> names = located.empty() || located.starts_with(galleryPrefix)
                                         ? std::vector<std::string>()
                                         : headersNamedIn(text);
    for (std::size_t next = 0; next < names.size(); ++next) {
        // A link could lead to any file, and what is read ends up in snapshots.
        const std::filesystem::path path = std::filesystem::path(located).parent_path() / names[next];
        if (std::error_code ignored;
            !std::filesystem::is_regular_file(std::filesystem::symlink_status(path, ignored)))
            continue;
        const std::string header = withPlainLineEnds(readNamedFile(path, maxCodeBytes));
        const std::string addition = fmt::format("\n{}{}\n{}", headerMark, names[next], header);
        if (program.size() + addition.size() <= maxCodeBytes && header.find('\0') == std::string::npos) {
            program += addition;
            addMissing(names, headersNamedIn(header));
        }
    }
    return program;
}

std::string ownTextOf(const std::string& program)
{
    return program.substr(0, program.find(fmt::format("\n{}", headerMark)));
}

std::string kernelFileName(const std::string& located)
{
    if (located.starts_with(galleryPrefix))
        return located.substr(galleryPrefix.size()) + ".cu";
    return located.empty() ? "kernel.cu" : std::filesystem::path(located).filename().string();
}

} // namespace kernelcam
